//! `inarow analyze`: one JSON query a line in, one JSON answer a line out.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::inbox::StopOn;
use super::link::Link;
use super::reply::{Failure, LINE_TOO_LONG};
use crate::engine::{Analysis, Engine, Options, Query, Setting, Watch, whole};
use crate::notation::{parse_color, parse_move, parse_vertex, quoted};
use crate::rules::{Color, MoveError, Point, Position, Rules};

/// Of the answers' format.
const VERSION: u32 = 1;
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(1);
pub(crate) const DEFAULT_CANDIDATES: usize = 10;

#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    id: &'a Value,
    version: u32,
    to_move: &'static str,
    winrate: f32,
    drawrate: f32,
    proof: Option<String>,
    nodes: u64,
    candidates: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    r#move: String,
    visits: u64,
    winrate: f32,
    drawrate: f32,
    prior: f32,
    proof: Option<String>,
    pv: Vec<String>,
}

/// The fields of a query that have not been read yet. `null` is the same as absent.
struct Fields(Map<String, Value>);

impl Fields {
    fn take(&mut self, name: &str) -> Option<Value> {
        self.0.remove(name).filter(|value| !value.is_null())
    }

    /// A string or a number, as the text that the option of that name would be given.
    fn text(&mut self, name: &str) -> Result<Option<String>, Failure> {
        match self.take(name) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            // Writers may spell a whole number as 1e5.
            Some(Value::Number(number)) => Ok(number.as_f64().map(|n| n.to_string())),
            Some(_) => Err(format!("invalid {name}: expected a string or a number").into()),
        }
    }

    fn words(&mut self, name: &str) -> Result<Option<Vec<String>>, Failure> {
        let words = self.take(name).map(serde_json::from_value).transpose();
        words.map_err(|_| format!("invalid {name}: expected a list such as [\"K10\"]").into())
    }

    fn points(&mut self, name: &str, rules: &Rules) -> Result<Option<Vec<Point>>, Failure> {
        let point = |word: &String| -> Result<Point, Failure> {
            let point = parse_vertex(word)?;
            Ok(rules
                .contains(point)
                .then_some(point)
                .ok_or(MoveError::OffBoard(point))?)
        };
        let points = self
            .words(name)?
            .map(|words| words.iter().map(point).collect());
        points
            .transpose()
            .map_err(|Failure(cause)| format!("invalid {name}: {cause}").into())
    }

    fn stones(&mut self, rules: &Rules) -> Result<Vec<(Color, Point)>, Failure> {
        let mut lists = match self.take("stones") {
            None => return Ok(Vec::new()),
            Some(Value::Object(lists)) => Fields(lists),
            Some(_) => return Err(r#"expected {"black": [...], "white": [...]}"#.into()),
        };
        let mut stones = Vec::new();
        for color in Color::BOTH {
            let points = lists.points(color.name(), rules)?.unwrap_or_default();
            stones.extend(points.into_iter().map(|point| (color, point)));
        }
        lists.finish().map(|()| stones)
    }

    /// What `stones`, `to_move` and `moves` make, in that order.
    fn position(&mut self, rules: Rules) -> Result<Position, Failure> {
        let set_up = self
            .stones(&rules)
            .and_then(|stones| Ok(Position::setup(rules, &stones)?));
        let mut position = set_up.map_err(|Failure(cause)| format!("invalid stones: {cause}"))?;
        if let Some(word) = self.text("to_move")? {
            let color = parse_color(&word).ok_or("invalid to_move: use black or white")?;
            if color != position.to_move() {
                position.start_turn(color);
            }
        }
        for (number, word) in (1..).zip(self.words("moves")?.unwrap_or_default()) {
            let refusal = |cause: &dyn std::fmt::Display| format!("move {number}: {cause}");
            let point = parse_move(&word).map_err(|cause| refusal(&cause))?;
            position.apply(point).map_err(|cause| refusal(&cause))?;
        }
        Ok(position)
    }

    /// Refuses any field that is left, since it may describe another position.
    fn finish(self) -> Result<(), Failure> {
        let unknown = self.0.iter().find(|(_, value)| !value.is_null());
        unknown.map_or(Ok(()), |(name, _)| {
            Err(format!("unknown field {}", quoted(name)).into())
        })
    }
}

struct Session {
    engine: Engine,
    /// The flags, which each query starts from.
    defaults: Options,
    /// The size, if a flag gave one.
    size: Option<(usize, usize)>,
}

pub(super) fn serve(
    engine: Engine,
    link: &mut Link,
    size: Option<(usize, usize)>,
) -> Result<(), Failure> {
    let mut session = Session {
        defaults: engine.options().clone(),
        engine,
        size,
    };
    while let Some(line) = link.receive() {
        if line.text.trim().is_empty() {
            continue;
        }
        let mut fields = match serde_json::from_str(&line.text) {
            _ if line.is_cut => Err(LINE_TOO_LONG.into()),
            Ok(Value::Object(fields)) => Ok(Fields(fields)),
            Ok(_) => Err("a query must be a JSON object".into()),
            Err(error) => Err(Failure(format!("invalid JSON: {error}"))),
        };
        let id = fields.as_mut().ok().and_then(|fields| fields.take("id"));
        let id = id.unwrap_or_default();
        match fields.and_then(|fields| session.answer(&id, fields, link)) {
            Ok(answer) => link.send(serde_json::to_string(&answer)?),
            Err(Failure(cause)) => {
                link.send(format_args!(r#"{{"id":{id},"error":{}}}"#, json!(cause)))
            }
        }
    }
    Ok(())
}

impl Session {
    fn options(&self, fields: &mut Fields) -> Result<Options, Failure> {
        let (game, size) = (fields.text("game")?, fields.text("size")?);
        let mut settings = Vec::new();
        if let Some(game) = game {
            let named = Setting::parse("game", &game)?;
            let has_own_size = game.contains(':') || named == Setting::Game(Rules::TICTACTOE);
            let flag = self.size.filter(|_| !has_own_size && size.is_none());
            settings.push(named);
            settings.extend(flag.map(|(width, height)| Setting::Size(width, height)));
        }
        settings.extend(size.map(|size| Setting::parse("size", &size)).transpose()?);
        // Either limit replaces both flags.
        let (nodes, time) = (fields.text("nodes")?, fields.text("move_time")?);
        if nodes.is_some() || time.is_some() {
            settings.push(Setting::parse("nodes", nodes.as_deref().unwrap_or("none"))?);
            settings.push(Setting::parse(
                "move-time",
                time.as_deref().unwrap_or("none"),
            )?);
        }
        Ok(self.defaults.changed(settings)?)
    }

    fn answer<'a>(
        &mut self,
        id: &'a Value,
        mut fields: Fields,
        link: &mut Link,
    ) -> Result<Answer<'a>, Failure> {
        let options = self.options(&mut fields)?;
        let rules = *options.rules();
        let position = fields.position(rules)?;
        let mut query = Query::within(&options);
        if !query.is_limited() {
            query.time = Some(DEFAULT_TIME);
        }
        query.allow = fields.points("allow", &rules)?;
        query.avoid = fields.points("avoid", &rules)?.unwrap_or_default();
        let asked = fields
            .text("candidates")?
            .map(|text| whole(&text, 1..=u32::MAX.into()));
        let asked = asked
            .transpose()
            .map_err(|cause| format!("invalid candidates: {cause}"))?;
        let asked = asked
            .map(|count| count as usize)
            .or(query.allow.as_ref().map(Vec::len));
        query.candidates = asked.unwrap_or(0).min(rules.area());
        fields.finish()?;
        let mover = position.to_move();
        self.engine.load(position.into());
        let stop = link.before_search(StopOn::UrgentLine);
        let decision = self.engine.query(mover, &query, Watch::until(&stop))?;
        let mut analysis = decision.analysis.unwrap_or_default();
        analysis
            .candidates
            .truncate(asked.unwrap_or(DEFAULT_CANDIDATES));
        Ok(Answer::new(id, mover, &analysis))
    }
}

impl<'a> Answer<'a> {
    pub(crate) fn new(id: &'a Value, mover: Color, found: &Analysis) -> Answer<'a> {
        let entries = found.candidates.iter().map(|candidate| Entry {
            r#move: candidate.point.to_string(),
            visits: candidate.visits,
            winrate: candidate.win_rate,
            drawrate: candidate.draw_rate,
            prior: candidate.prior,
            proof: candidate.verdict.map(|verdict| verdict.word(mover)),
            pv: candidate
                .line
                .iter()
                .map(|(_, point)| point.to_string())
                .collect(),
        });
        Answer {
            id,
            version: VERSION,
            to_move: mover.name(),
            winrate: found.win_rate(),
            drawrate: found.draw_rate(),
            proof: found.verdict.map(|verdict| verdict.word(mover)),
            nodes: found.nodes,
            candidates: entries.collect(),
        }
    }
}
