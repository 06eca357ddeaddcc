//! What is lost in writing a tree in a poorer format.

use std::collections::BTreeSet;

use crate::notation::Note;

/// Something that a format has no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Variations,
    IrregularVariations,
    Comments,
    Labels,
    Marks,
    Setup,
    Colors,
    Irregular,
    Names,
    Info,
    InfoAsComment,
    Rules,
    Other,
    Charset,
}

pub(super) type Losses = BTreeSet<Loss>;

impl Loss {
    pub(super) fn of(note: Note<'_>) -> Option<Loss> {
        Some(match note {
            Note::Comment(_) => Loss::Comments,
            Note::Label(..) => Loss::Labels,
            Note::Mark(..) => Loss::Marks,
            Note::Setup(..) => Loss::Setup,
            Note::Other(..) => Loss::Other,
            Note::ToPlay(_) => return None,
        })
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Loss::Variations => "variations",
            Loss::IrregularVariations => "variations whose stones do not alternate",
            Loss::Comments => "comments",
            Loss::Labels => "labels",
            Loss::Marks => "marks",
            Loss::Setup => "set-up stones (they became moves)",
            Loss::Colors => "the colours of moves out of turn",
            Loss::Irregular => "a pass or a move out of turn (the game stops before it)",
            Loss::Names => "the players' names",
            Loss::Info => "the result, event and date",
            Loss::InfoAsComment => "game information (it became the last move's comment)",
            Loss::Rules => "the rules",
            Loss::Other => "other SGF properties",
            Loss::Charset => "the name of a character set (the text is UTF-8)",
        }
    }
}
