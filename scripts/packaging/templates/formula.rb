class PondLinux < Formula
  desc "Runs coding agents side by side in git worktrees, and their relay"
  homepage "https://github.com/@REPOSITORY@"
  if Hardware::CPU.arm?
    url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/pond-@VERSION@-linux-arm64.tar.gz"
    sha256 "@ARM64@"
  else
    url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/pond-@VERSION@-linux-x64.tar.gz"
    sha256 "@X64@"
  end
  version "@VERSION@"
  license "MIT"

  depends_on :linux

  def install
    libexec.install "bin", "lib"
    bin.install_symlink libexec/"bin/pond", libexec/"bin/pond-relay"
    bash_completion.install "share/bash-completion/completions/pond"
    fish_completion.install "share/fish/vendor_completions.d/pond.fish"
    zsh_completion.install "share/zsh/site-functions/_pond"
    inreplace Dir["share/applications/*.desktop"], "Exec=pond", "Exec=#{opt_bin}/pond"
    share.install "share/applications", "share/icons"
  end

  def caveats
    <<~EOS
      The relay needs nothing more. The rest of Pond uses your system's git,
      WebKitGTK 4.1 and bubblewrap. To see what is missing, run:
        pond doctor
    EOS
  end

  test do
    assert_equal "pond #{version}", shell_output("#{bin}/pond --version").strip
    port = free_port
    pid = spawn bin/"pond-relay", "--listen", "127.0.0.1:#{port}", "--data", testpath/"relay"
    assert_equal "ok\n", shell_output("curl -s --retry 10 --retry-connrefused http://127.0.0.1:#{port}/healthz")
  ensure
    Process.kill "TERM", pid if pid
  end
end
