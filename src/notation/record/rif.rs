//! RenjuNet's `.rif`: XML with look-up tables, then the games that point into them.

use std::collections::HashMap;
use std::iter;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::draft::Draft;
use super::playok::read_cells;
use super::reader::Drafts;
use super::{Fault, GameResult, Parsed, WinBy};
use crate::notation::action::NamedOpening;
use crate::notation::printable;
use crate::rules::{Color, Rules};

/// Each game copies names from the tables, so a long one would multiply. In characters.
const MAX_NAME: usize = 256;

pub(super) fn find(text: &str) -> Option<usize> {
    let start = text.find("<database")?;
    let is_root = text[start + "<database".len()..].starts_with(['>', ' ', '\t', '\n']);
    is_root.then_some(start)
}

pub(super) fn drafts(text: &str) -> Drafts<'_> {
    let mut database = Some(Database {
        text,
        reader: Reader::from_str(text),
        players: HashMap::new(),
        tournaments: HashMap::new(),
        rules: HashMap::new(),
    });
    Box::new(iter::from_fn(move || {
        database.as_mut()?.next_game().unwrap_or_else(|fault| {
            database = None;
            Some(Err(fault.spoiling()))
        })
    }))
}

/// An attribute's text; empty if it is missing.
fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let Ok(Some(found)) = element.try_get_attribute(name) else {
        return String::new();
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    let value = value.as_deref().unwrap_or(&found.value);
    value.trim().chars().take(MAX_NAME).collect()
}

struct Database<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    players: HashMap<String, String>,
    /// Name and date.
    tournaments: HashMap<String, (String, String)>,
    /// Name and game.
    rules: HashMap<String, (String, Option<Rules>)>,
}

impl<'a> Database<'a> {
    fn text_from(&self, position: u64) -> &'a str {
        self.text.get(position as usize..).unwrap_or(self.text)
    }

    fn damage(&self, error: quick_xml::Error) -> Fault<'a> {
        let error = printable(&error.to_string());
        let error: String = error.chars().take(MAX_NAME).collect();
        let at = self.text_from(self.reader.error_position());
        Fault::new(at, format!("the XML is cut or damaged: {error}"))
    }

    fn event(&mut self) -> Parsed<'a, Event<'a>> {
        match self.reader.read_event() {
            Ok(Event::Eof) => {
                let end = &self.text[self.text.len()..];
                Err(Fault::new(end, "the file ends before </database>"))
            }
            event => event.map_err(|error| self.damage(error)),
        }
    }

    /// What stands between an element's start, which has just been read, and its end.
    fn content(&mut self, element: &BytesStart<'_>) -> Parsed<'a, &'a str> {
        let span = self.reader.read_to_end(element.name());
        let span = span.map_err(|error| self.damage(error))?;
        let rest = self.text_from(span.start);
        let content = rest.get(..(span.end - span.start) as usize);
        Ok(content.unwrap_or(&rest[..0]))
    }

    /// The next game, sound or not, or `None` after the last.
    fn next_game(&mut self) -> Parsed<'a, Option<Parsed<'a, Draft<'a>>>> {
        loop {
            let start = self.text_from(self.reader.buffer_position());
            let (element, has_content) = match self.event()? {
                Event::Start(element) => (element, true),
                Event::Empty(element) => (element, false),
                Event::End(end) if end.name().0 == "database" => return Ok(None),
                _ => continue,
            };
            let get = |name| attribute(&element, name);
            match element.name().0 {
                "player" => {
                    let name = format!("{} {}", get("name"), get("surname"));
                    self.players.insert(get("id"), name.trim().to_owned());
                }
                "tournament" => {
                    let date = Some(get("start")).filter(|date| !date.is_empty());
                    let date = date.unwrap_or_else(|| get("year"));
                    self.tournaments.insert(get("id"), (get("name"), date));
                }
                "rule" => {
                    let game = match &get("category")[..] {
                        "1" => Some(Rules::RENJU),
                        "2" => Some(Rules::GOMOKU_STANDARD),
                        _ => None,
                    };
                    self.rules.insert(get("id"), (get("name"), game));
                }
                "game" => {
                    let draft = self.heading(start, &element);
                    return match has_content {
                        true => self.game(draft).map(Some),
                        false => Ok(Some(Ok(draft))),
                    };
                }
                _ => {}
            }
        }
    }

    /// What the attributes of a `<game>` say.
    fn heading(&self, start: &'a str, element: &BytesStart<'_>) -> Draft<'a> {
        let (mut draft, get) = (Draft::of_five(start, 15), |name| attribute(element, name));
        let player = |color| self.players.get(&get(color)).cloned().unwrap_or_default();
        let tournament = self.tournaments.get(&get("tournament"));
        let info = &mut draft.info;
        (info.black, info.white) = (player("black"), player("white"));
        (info.event, info.date) = tournament.cloned().unwrap_or_default();
        info.result = match &get("bresult")[..] {
            "1" => Some(GameResult::Win(Color::Black, WinBy::Line)),
            "0" => Some(GameResult::Win(Color::White, WinBy::Line)),
            "0.5" => Some(GameResult::Draw),
            _ => None,
        };
        if let Some((name, game)) = self.rules.get(&get("rule")) {
            draft.named = *game;
            if NamedOpening::find(name).is_some() {
                draft.properties.push((0, "RU", name.clone()));
            }
        }
        // The forms of `swap` and `alt`, the rejected offers, are not published, so they stay text.
        for (property, name) in [("RO", "round"), ("RIFSWAP", "swap"), ("RIFALT", "alt")] {
            let text = Some(get(name)).filter(|text| !text.is_empty());
            draft
                .properties
                .extend(text.map(|text| (0, property, text)));
        }
        draft
    }

    /// Reads to the end of a `<game>`.
    fn game(&mut self, mut draft: Draft<'a>) -> Parsed<'a, Parsed<'a, Draft<'a>>> {
        let mut moves = None;
        loop {
            match self.event()? {
                Event::Start(element) => match (element.name().0, self.content(&element)?) {
                    ("move", cells) => moves = Some(cells),
                    ("info", text) => {
                        let text = text.trim();
                        let literal = text.strip_prefix("<![CDATA[");
                        draft.info.comment = match literal.and_then(|s| s.strip_suffix("]]>")) {
                            Some(literal) => literal.to_owned(),
                            None => unescape(text).unwrap_or(text.into()).into_owned(),
                        };
                    }
                    _ => {}
                },
                Event::End(_) => break,
                _ => {}
            }
        }
        let mut words = moves.into_iter().flat_map(str::split_whitespace);
        let read = words.try_for_each(|word| read_cells(word, &mut draft));
        Ok(read.map(|()| draft))
    }
}
