/** The grammars that the window carries, by the last part of a file's name. */
import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import dart from "highlight.js/lib/languages/dart";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import elixir from "highlight.js/lib/languages/elixir";
import go from "highlight.js/lib/languages/go";
import graphql from "highlight.js/lib/languages/graphql";
import haskell from "highlight.js/lib/languages/haskell";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import lua from "highlight.js/lib/languages/lua";
import makefile from "highlight.js/lib/languages/makefile";
import markdown from "highlight.js/lib/languages/markdown";
import nix from "highlight.js/lib/languages/nix";
import objectivec from "highlight.js/lib/languages/objectivec";
import php from "highlight.js/lib/languages/php";
import protobuf from "highlight.js/lib/languages/protobuf";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import scala from "highlight.js/lib/languages/scala";
import scss from "highlight.js/lib/languages/scss";
import sql from "highlight.js/lib/languages/sql";
import swift from "highlight.js/lib/languages/swift";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";

const GRAMMARS = {
  bash: [bash, "sh bash zsh bashrc zshrc env"],
  c: [c, "c h"],
  cpp: [cpp, "cc cpp cxx hpp hh"],
  csharp: [csharp, "cs"],
  css: [css, "css"],
  dart: [dart, "dart"],
  dockerfile: [dockerfile, "dockerfile"],
  elixir: [elixir, "ex exs"],
  go: [go, "go"],
  graphql: [graphql, "graphql gql"],
  haskell: [haskell, "hs"],
  ini: [ini, "ini toml cfg"],
  java: [java, "java"],
  javascript: [javascript, "js jsx mjs cjs"],
  json: [json, "json jsonc"],
  kotlin: [kotlin, "kt kts"],
  lua: [lua, "lua"],
  makefile: [makefile, "makefile mk"],
  markdown: [markdown, "md mdx"],
  nix: [nix, "nix"],
  objectivec: [objectivec, "m mm"],
  php: [php, "php"],
  protobuf: [protobuf, "proto"],
  python: [python, "py pyi"],
  ruby: [ruby, "rb rake gemfile"],
  rust: [rust, "rs"],
  scala: [scala, "scala"],
  scss: [scss, "scss less"],
  sql: [sql, "sql"],
  swift: [swift, "swift"],
  typescript: [typescript, "ts tsx mts cts"],
  xml: [xml, "html htm xml svg vue svelte plist"],
  yaml: [yaml, "yml yaml"],
} as const;

const LANGUAGES = new Map(
  Object.entries(GRAMMARS).flatMap(([name, [, endings]]) =>
    endings.split(" ").map((ending) => [ending, name] as const)
  ),
);

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(path.split(/[./]/).at(-1)!.toLowerCase());
}

let isRegistered = false;

/** The grammars are built at the first call, which keeps that out of the window's start. */
export function markupOf(source: string, language: string): string {
  if (!isRegistered) {
    for (const [name, [grammar]] of Object.entries(GRAMMARS)) hljs.registerLanguage(name, grammar);
    isRegistered = true;
  }
  return hljs.highlight(source, { language }).value;
}
