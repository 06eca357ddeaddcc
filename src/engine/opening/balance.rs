//! Stones that leave a position as even, or as uneven, as was asked.

use super::appraiser::{Appraiser, seen_by};
use crate::engine::{Engine, EngineError, Watch};
use crate::rules::{Color, Opening, Point};

impl Engine {
    /// Finds `count` stones, to be played in order from `color`'s turn, after which `color`'s win
    /// rate is nearest to `aim`. Returns them and that rate, and plays nothing. It has one turn's
    /// limits, and the seed varies it. There are fewer stones only if the game ends with them.
    pub fn balance(
        &mut self,
        color: Color,
        count: usize,
        aim: f32,
        watch: Watch,
    ) -> Result<(Vec<Point>, f32), EngineError> {
        let position = self.game.position_for(color)?;
        let limits = self.limits(&position);
        let mut appraiser = Appraiser::new(self, limits, &watch);
        let size = appraiser.field_size();
        let field = appraiser.field(&position, &Opening::default(), count.max(1), size)?;
        let found = appraiser.winner(field, |appraiser, stones, part| {
            let mut after = position.clone();
            stones.iter().try_for_each(|&point| after.place(point))?;
            let rate = seen_by(color, appraiser.value(&after, appraiser.share(part))?);
            Ok((-(rate - aim).abs(), rate))
        })?;
        found.ok_or(EngineError::NothingAllowed)
    }
}
