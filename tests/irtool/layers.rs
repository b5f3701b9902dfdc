//! Imports point one way: among the folders and files at the top of each library, and among the folders inside a folder.
//!
//! A path counts for the module that defines its item, through any re-exports. Unit tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// The modules that may import each other, since the grammar that they model is recursive: a folder, and names in it.
const RECURSIVE: &[(&str, &[&str])] = &[
    // A constant may be a global, which has a body of instructions, whose operands are constants and metadata.
    // Attributes and metadata hold types and constants, and the context interns them all.
    (
        "ir/src",
        &["attribute", "body", "constant", "context", "instruction", "intrinsic", "metadata", "module", "types"],
    ),
    // All rules of the recursive descent are methods of one `Parser`, which holds the names of the body that it is in.
    ("parser/src", &["body", "cursor"]),
    // A module is instructions, and how an instruction's words divide into operands depends on the module's types.
    ("spirv/module/src", &["instruction", "module"]),
];

/// A path, as its segments.
type Segments = Vec<String>;

#[derive(Default)]
struct Source {
    /// Every path in a `use`, and every other that starts with `crate` or `super`.
    paths: Vec<Segments>,
    /// The paths in the file's own `use` items, by the name that each brings in, or `*`.
    imports: Vec<(String, Segments)>,
    definitions: BTreeSet<String>,
}

impl Source {
    fn scan(&mut self, stream: TokenStream, is_top: bool) {
        let tokens = Vec::from_iter(stream);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (word(first).as_deref(), after) {
                (Some("use"), [next, ..]) if !is_punct(next, '<') => {
                    let mut leaves = Vec::new();
                    let after = read_tree(after, Vec::new(), &mut leaves);
                    self.paths.extend(leaves.iter().map(|(_, path)| path.clone()));
                    self.imports.extend(leaves.into_iter().filter(|_| is_top));
                    after
                }
                (Some("crate" | "super"), [next, ..]) if is_punct(next, ':') => {
                    let mut leaves = Vec::new();
                    let after = read_tree(rest, Vec::new(), &mut leaves);
                    self.paths.extend(leaves.into_iter().map(|(_, path)| path));
                    after
                }
                (Some("mod"), [name, TokenTree::Group(_), after @ ..]) if name.to_string() == "tests" => after,
                (Some("struct" | "enum" | "trait" | "type" | "fn" | "const" | "static"), [name, ..]) if is_top => {
                    self.definitions.extend(word(name));
                    after
                }
                // A macro may define items.
                (Some(_), [bang, TokenTree::Group(body), after @ ..]) if is_punct(bang, '!') => {
                    self.scan(body.stream(), is_top);
                    after
                }
                _ => {
                    if let TokenTree::Group(group) = first {
                        self.scan(group.stream(), false);
                    }
                    after
                }
            };
        }
    }
}

fn word(token: &TokenTree) -> Option<String> {
    matches!(token, TokenTree::Ident(_)).then(|| token.to_string())
}

fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

/// Reads a path or a tree of them, and gives the tokens after it.
fn read_tree<'t>(tokens: &'t [TokenTree], mut path: Segments, leaves: &mut Vec<(String, Segments)>) -> &'t [TokenTree] {
    match tokens {
        [TokenTree::Group(group), rest @ ..] => {
            for branch in Vec::from_iter(group.stream()).split(|token| is_punct(token, ',')) {
                read_tree(branch, path.clone(), leaves);
            }
            rest
        }
        [name, a, b, rest @ ..] if is_punct(a, ':') && is_punct(b, ':') => {
            path.push(name.to_string());
            read_tree(rest, path, leaves)
        }
        [name, rest @ ..] => {
            let alias = rest.get(1).filter(|_| word(&rest[0]).as_deref() == Some("as")).unwrap_or(name);
            path.extend(word(name));
            leaves.push((alias.to_string(), path));
            rest
        }
        [] => tokens,
    }
}

/// The files of a crate, by the paths of their modules.
struct Crate(BTreeMap<Segments, Source>);

impl Crate {
    fn new(files: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let module = |(file, text): (PathBuf, String)| {
            let mut path =
                Vec::from_iter(file.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()));
            path.pop_if(|last| ["lib", "main", "mod"].contains(&&**last));
            let mut source = Source::default();
            source.scan(text.parse().unwrap(), true);
            (path, source)
        };
        Self(files.into_iter().filter(|(file, _)| !file.ends_with("tests.rs")).map(module).collect())
    }

    /// The module that a path names, or that defines what it names. `None` if that is in another crate.
    fn resolve(&self, from: &[String], path: &[String], depth: u32) -> Option<Segments> {
        let Some((name, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let (source, child) = (self.0.get(from)?, [from, std::slice::from_ref(name)].concat());
        let through = |import: &[String], rest| self.resolve(from, &[import, rest].concat(), depth.checked_sub(1)?);
        match name.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "super" => self.resolve(from.split_last()?.1, rest, depth),
            "self" => self.resolve(from, rest, depth),
            _ if self.0.contains_key(&child) => {
                self.resolve(&child, rest, depth).or(Some(child).filter(|_| depth == DEPTH))
            }
            _ if source.definitions.contains(name) => Some(from.to_vec()),
            _ => source.imports.iter().find_map(|(imported, import)| match imported.as_str() {
                "*" if import.first().is_some_and(|first| self.is_local(from, first)) => through(import, path),
                _ if imported == name && import.first() != Some(name) => through(import, rest),
                _ => None,
            }),
        }
    }

    fn is_local(&self, from: &[String], name: &String) -> bool {
        ["crate", "super", "self"].contains(&&**name)
            || self.0.contains_key(&[from, std::slice::from_ref(name)].concat())
    }

    /// Each import between siblings, with an example.
    fn edges(&self) -> BTreeMap<(Segments, Segments), String> {
        let mut edges = BTreeMap::new();
        let has_children =
            |module: &[String]| self.0.keys().any(|other| other.len() > module.len() && other.starts_with(module));
        for (from, source) in &self.0 {
            for path in &source.paths {
                let Some(to) = self.resolve(from, path, DEPTH) else { continue };
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let (Some(a), Some(b)) = (from.get(..=shared), to.get(..=shared)) else { continue };
                if shared == 0 || has_children(a) && has_children(b) {
                    let example = || format!("{} uses {}", from.join("/"), path.join("::"));
                    edges.entry((a.to_vec(), b.to_vec())).or_insert_with(example);
                }
            }
        }
        edges
    }

    /// The imports that are part of a circle, other than those within a group of `RECURSIVE`.
    fn circles(&self, folder: &str) -> Vec<String> {
        let edges = self.edges();
        let reaches = |start: &Segments, goal: &Segments| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(module) = pending.pop() {
                pending.extend(edges.keys().filter(|(a, b)| a == module && seen.insert(b)).map(|(_, b)| b));
            }
            seen.contains(goal)
        };
        let is_allowed = |a: &Segments, b: &Segments| {
            let has = |names: &[&str], module: &Segments| names.contains(&&*module.join("/"));
            RECURSIVE.iter().any(|&(other, names)| other == folder && has(names, a) && has(names, b))
        };
        let circular = edges.iter().filter(|((a, b), _)| reaches(b, a) && !is_allowed(a, b));
        circular.map(|((_, b), example)| format!("{folder}: {example}, of {}", b.join("/"))).collect()
    }
}

/// How many re-exports are followed. Globs may import each other.
const DEPTH: u32 = 4;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = std::fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let members = manifest.split_once("members = [").and_then(|(_, rest)| rest.split_once(']')).unwrap().0;
    let members = members.split('"').skip(1).step_by(2).map(|member| format!("{member}/src"));
    let mut circles = Vec::new();
    for folder in members {
        let top = root.join(&folder);
        let files = files_under(&top).into_iter().filter(|file| file.extension() == Some("rs".as_ref()));
        let read =
            |file: PathBuf| (file.strip_prefix(&top).unwrap().to_owned(), std::fs::read_to_string(file).unwrap());
        circles.extend(Crate::new(files.map(read)).circles(&folder));
    }
    assert!(circles.is_empty(), "these imports make circles:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_through_re_exports() {
    let circles = |high: &str| {
        let files = [
            ("lib.rs", "pub use high::*; pub use low::Low;"),
            ("high/mod.rs", "pub use inner::High;"),
            ("high/inner.rs", high),
            ("low.rs", "use crate::{High as H, missing}; pub struct Low(H);"),
        ];
        Crate::new(files.map(|(file, text)| (file.into(), text.into()))).circles("src")
    };
    assert_eq!(circles("pub struct High; mod tests { use crate::Low; }"), [""; 0]);
    assert_eq!(
        circles("pub struct High; fn f() { super::super::Low::new() }"),
        ["src: high/inner uses super::super::Low::new, of low", "src: low uses crate::High, of high"]
    );
}
