//! The attribute `#[scene]`. The work is done in `racc_harness::seeds`.
#![forbid(unsafe_code)]

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Makes a function a test of play, in place of `#[test]`.
///
/// - `#[scene]` must pass at every seed.
/// - `#[scene(7 of 10)]` returns a `bool`, which must be true at 7 of 10 seeds.
/// - `#[scene(once)]` runs once, since no seed affects its claim.
#[proc_macro_attribute]
pub fn scene(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut attributes = Vec::from_iter(item);
    let start = attributes.iter().position(|it| it.to_string() == "fn");
    let function = attributes.split_off(start.expect("a scene is a function"));
    let name = function[1].to_string();

    let path = format!(r#"concat!(module_path!(), "::{name}")"#);
    let call = match Vec::from_iter(arguments.to_string().split_whitespace())[..] {
        [] => format!("at_every_seed({path}, {name})"),
        ["once"] => format!("once({name})"),
        [least, "of", seeds] => format!("at_rate({path}, {least}, {seeds}, {name})"),
        _ => panic!("write #[scene], #[scene(7 of 10)] or #[scene(once)]"),
    };
    // The function goes inside a test of the same name, so that its lines keep their numbers.
    let mut body = TokenStream::from_iter(function);
    body.extend(code(&format!("::racc_harness::seeds::{call};")));
    let mut test = TokenStream::from_iter(attributes);
    test.extend(code(&format!("#[test] fn {name}()")));
    test.extend([TokenTree::Group(Group::new(Delimiter::Brace, body))]);
    test
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("it is Rust")
}
