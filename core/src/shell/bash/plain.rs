//! Most commands are only words and `&&`. Reading those here spares a short-lived process the
//! grammar's tables; a test holds both ways to the same result.

use super::source;
use crate::shell::{
    among,
    syntax::{Joint, Node, Part, Simple},
};

const LONGEST: usize = 4096;
const KEYWORDS: &str = "if then elif else fi for select while until do done case esac in function \
    export declare typeset readonly local unset";

pub fn parse(text: &str) -> Option<Node> {
    if text.len() > LONGEST {
        return None;
    }
    let links = text.split(" && ").map(|text| Some((Joint::And, simple(text.trim_matches(' '))?)));
    let mut links: Vec<_> = links.collect::<Option<_>>()?;
    Some(if links.len() == 1 { links.remove(0).1 } else { Node::Chain(links) })
}

fn simple(text: &str) -> Option<Node> {
    let program = text.split(' ').next()?;
    if program.is_empty() || program.contains('=') || among(KEYWORDS, program) {
        return None;
    }
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:@%,=*".contains(c);
    let (mut words, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (part, after) = match rest.split_at_checked(1)? {
            (quote @ ("'" | "\""), inner) => {
                let (quoted, after) = inner.split_once(quote)?;
                (!quoted.contains(['$', '`', '\\'])).then(|| (Part::Text(quoted.into()), after))?
            }
            _ => {
                let (bare, after) = rest.split_at(rest.find(|c| !plain(c)).unwrap_or(rest.len()));
                (Part::Bare(bare.into()), after)
            }
        };
        if !after.is_empty() && !after.starts_with(' ') {
            return None;
        }
        words.push(vec![part]);
        rest = after.trim_start_matches(' ');
    }
    Some(Node::Simple(Simple { words, source: source(text), ..Simple::default() }))
}
