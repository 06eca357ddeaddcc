//! Expected replies: lines of text with wildcards.

/// Any text within a line.
const ANY_TEXT: &str = "[..]";
/// As a whole line: any number of lines.
const ANY_LINES: &str = "[...]";

fn matches(pattern: &str, line: &str) -> bool {
    let pattern = pattern.trim_end();
    if let Some(literal) = pattern.strip_prefix('\\') {
        return literal == line;
    }
    let Some((first, others)) = pattern.split_once(ANY_TEXT) else {
        return pattern == line;
    };
    let (middle, last) = others.rsplit_once(ANY_TEXT).unwrap_or(("", others));
    // Lines lose their trailing spaces, yet `= [..]` should match an empty success.
    if middle.is_empty() && last.is_empty() && first.trim_end() == line {
        return true;
    }
    line.strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last))
        .and_then(|inner| {
            let mut parts = middle.split(ANY_TEXT);
            parts.try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

/// The pattern that matches `line` alone and cannot be taken for anything but a reply.
fn literal(line: &str) -> String {
    let is_special = line.starts_with(['>', '$', '#', '\\'])
        || line.trim_start().starts_with(['`', '~'])
        || line.contains(ANY_TEXT)
        || line == ANY_LINES;
    format!("{}{line}", if is_special { "\\" } else { "" })
}

/// The patterns changed as little as possible so that they match `reply`:
/// unchanged if they already do.
pub(super) fn revise(patterns: &[&str], reply: &[String]) -> Vec<String> {
    #[derive(Clone, Copy)]
    enum Edit {
        Keep,
        Absorb,
        Leave,
        Replace,
        Delete,
        Insert,
    }
    // best[p][r] is the cheapest way to turn patterns[p..] into a match of reply[r..].
    let mut best = vec![vec![(0_u16, Edit::Keep); reply.len() + 1]; patterns.len() + 1];
    for p in (0..=patterns.len()).rev() {
        for r in (0..=reply.len()).rev() {
            let (pattern, line) = (patterns.get(p), reply.get(r));
            let is_gap = pattern.is_some_and(|pattern| pattern.trim_end() == ANY_LINES);
            let fits = pattern.zip(line).is_some_and(|(p, l)| matches(p, l));
            let options = [
                is_gap.then(|| (best[p + 1][r].0, Edit::Leave)),
                fits.then(|| (best[p + 1][r + 1].0, Edit::Keep)),
                // Cheaper than deleting, or a neighbouring gap would swallow a changed line.
                pattern
                    .and(line)
                    .map(|_| (best[p + 1][r + 1].0 + 2, Edit::Replace)),
                line.map(|_| (best[p][r + 1].0 + 3, Edit::Insert)),
                (is_gap && line.is_some()).then(|| (best[p][r + 1].0, Edit::Absorb)),
                pattern.map(|_| (best[p + 1][r].0 + 3, Edit::Delete)),
            ];
            if let Some(option) = options.into_iter().flatten().min_by_key(|option| option.0) {
                best[p][r] = option;
            }
        }
    }
    let (mut p, mut r, mut revised) = (0, 0, Vec::new());
    while p < patterns.len() || r < reply.len() {
        let edit = best[p][r].1;
        match edit {
            Edit::Keep | Edit::Leave => revised.push(patterns[p].to_owned()),
            Edit::Insert | Edit::Replace => revised.push(literal(&reply[r])),
            Edit::Absorb | Edit::Delete => {}
        }
        p += usize::from(!matches!(edit, Edit::Absorb | Edit::Insert));
        r += usize::from(!matches!(edit, Edit::Leave | Edit::Delete));
    }
    revised
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revised(patterns: &str, reply: &str) -> String {
        let patterns: Vec<&str> = patterns.lines().collect();
        let reply: Vec<String> = reply.lines().map(str::to_owned).collect();
        revise(&patterns, &reply).join("\n")
    }

    #[test]
    fn matching_patterns_are_unchanged() {
        for (patterns, reply) in [
            ("= [..] in [..] turns", "= win in 5 turns"),
            ("= [..]", "="),
            ("= a\n[...]\nz", "= a\nb\nz\nz"),
            ("= a\n[...]", "= a"),
            ("= a  ", "= a"),
        ] {
            assert_eq!(revised(patterns, reply), patterns);
        }
    }

    #[test]
    fn only_lines_that_differ_are_replaced() {
        assert_eq!(
            revised("= [..]\nold\nt [..]", "= 1\nnew\nt 2"),
            "= [..]\nnew\nt [..]"
        );
        assert_eq!(revised("= a\n[...]", "? b\nc"), "? b\n[...]");
        assert_eq!(revised("=\n[...]\nold", "=\na\nnew"), "=\n[...]\nnew");
        assert_eq!(revised("= ab[..]ba", "= aba"), "= aba");
        assert_eq!(revised("=\n...", "=\nX.."), "=\nX..");
    }

    #[test]
    fn replies_that_look_like_syntax_are_escaped() {
        let reply = "=\n> a\n# b\n[...]\n```\n\\c";
        let patterns = revised("", reply);
        assert_eq!(patterns, "=\n\\> a\n\\# b\n\\[...]\n\\```\n\\\\c");
        assert_eq!(revised(&patterns, reply), patterns);
    }
}
