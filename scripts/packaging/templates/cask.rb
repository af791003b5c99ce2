cask "pond" do
  arch arm: "arm64", intel: "x64"

  version "@VERSION@"
  sha256 arm:   "@ARM64@",
         intel: "@X64@"

  url "https://github.com/@REPOSITORY@/releases/download/v#{version}/pond-#{version}-darwin-#{arch}.tar.gz"
  name "Pond"
  desc "Runs coding agents side by side in git worktrees"
  homepage "https://github.com/@REPOSITORY@"

  depends_on macos: :ventura

  app "Pond.app"
  binary "#{appdir}/Pond.app/Contents/MacOS/pond"
  binary "#{appdir}/Pond.app/Contents/MacOS/pond-relay"
  bash_completion "#{appdir}/Pond.app/Contents/Resources/share/bash-completion/completions/pond"
  fish_completion "#{appdir}/Pond.app/Contents/Resources/share/fish/vendor_completions.d/pond.fish"
  zsh_completion "#{appdir}/Pond.app/Contents/Resources/share/zsh/site-functions/_pond"

  # Nothing is stopped, so that agents run through an upgrade. Pond's own folder is not zapped,
  # since its worktrees may hold the only copy of some work.
  zap trash: [
    "~/Library/Caches/app.pond.Pond",
    "~/Library/Preferences/app.pond.Pond.plist",
    "~/Library/Saved Application State/app.pond.Pond.savedState",
    "~/Library/WebKit/app.pond.Pond",
  ]

  # Not a dependency: on older Macs nono has no bottle, and would be built from source.
  caveats <<~EOS
    Contained agents and skills need a kernel sandbox. To add it, run:
      brew install nono
  EOS
end
