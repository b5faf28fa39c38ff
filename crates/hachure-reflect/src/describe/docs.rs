//! The comments that belong to a declaration.

use hachure_ir::{Comment, Comments, Item, Module};
use hachure_source::Placement;

/// The comments directly above the item at `position`, and after it on its line.
pub(super) fn of_item(module: &Module, position: usize) -> String {
    let run = |item: &Item| if let Item::Comments(run) = *item { Some(module.comments.get(run)) } else { None };
    let earlier = module.items[..position].iter().rev().map_while(run).flat_map(Iterator::rev);
    let mut texts: Vec<_> = earlier.map_while(|comment| text_if(comment, |it| it != Placement::Trailing)).collect();
    texts.reverse();
    let later = module.items[position + 1..].iter().map_while(run).flatten();
    texts.extend(later.map_while(|comment| text_if(comment, |it| it == Placement::Trailing)));
    join(&texts)
}

/// The comments of a member, without any that an empty line sets apart from it.
pub(super) fn of_member(module: &Module, comments: Comments) -> String {
    let mut texts: Vec<_> = module.comments.get(comments).rev().map_while(|it| text_if(it, |_| true)).collect();
    texts.reverse();
    join(&texts)
}

fn text_if(comment: Comment<'_>, is_placed: impl Fn(Placement) -> bool) -> Option<&str> {
    match comment {
        Comment::Text(text, placement) if is_placed(placement) => Some(text),
        _ => None,
    }
}

/// The lines of `comments`, without their markers.
fn join(comments: &[&str]) -> String {
    let lines = comments.iter().flat_map(|comment| {
        let (body, marker) = match comment.strip_prefix("/*") {
            Some(body) => (body.strip_suffix("*/").unwrap_or(body), '*'),
            None => (*comment, '/'),
        };
        body.split(['\n', '\r']).map(move |line| line.trim().trim_start_matches(marker).trim())
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
