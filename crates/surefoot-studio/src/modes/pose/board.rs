//! The character as it stands now, and the move that it can play, kept in step with the document.

use anyhow::Context;
use surefoot::posing::{FittedMove, MoveBox, MoveKey, OrientedBox, Pose, Poser, Puppet};
use surefoot_stage::draw::{DrawList, Mark, Scenery};

use crate::theme;
use crate::viewport::drawn;
use crate::widgets::Transport;
use crate::work::{Desk, Document};

pub(super) const FRAME: f32 = 1.0 / 60.0;

pub struct Board {
    pub poser: Poser,
    /// The document's pose when the poser last agreed with it. Scrubbing changes only the poser.
    pose: Pose,
    /// The document's move, and the same made ready for this character.
    source: (Vec<MoveKey>, Vec<MoveBox>),
    pub fitted: Option<FittedMove>,
    /// The key under the playhead, which edits go into.
    pub key: Option<usize>,
    /// Whether the poser has a frame of the move, in place of the document's pose.
    pub shows_move: bool,
    pub floor: Scenery,
}

impl Board {
    pub fn new(desk: &Desk) -> anyhow::Result<Self> {
        let humanoid = desk.rig.humanoid().context("it is not a humanoid\nname its parts on Rig mode's Body page")?;
        let puppet = Puppet::new(desk.character.skeleton(), humanoid, &desk.character.model().skin_points())?;
        let floor = Scenery::floor(drawn(puppet.pose_space().translation), 60.0 * desk.character.size);
        let (mut poser, pose) = (Poser::new(&puppet), desk.document.pose.clone());
        poser.set_pose(&pose);
        Ok(Self { poser, pose, source: Default::default(), fitted: None, key: None, shows_move: false, floor })
    }

    /// Follows the playhead, and whatever else has changed the document, such as an undo. Edits go into the key under
    /// the playhead, so the poser must never show anything else there.
    pub fn catch_up(&mut self, desk: &Desk, transport: &mut Transport) {
        let (document, has_moved) = (&desk.document, transport.take_jump() || transport.is_playing);
        self.key = at(&document.keys, transport.time).filter(|_| !transport.is_playing);
        let (is_new_move, is_new_pose) = (self.fit(document), self.pose != document.pose);
        if is_new_pose {
            self.pose = document.pose.clone();
            self.poser.set_pose(&self.pose);
            self.shows_move = false;
        }
        // Past the last key there is no tween to show, and the playhead is being placed for the next key.
        let is_placing = self.key.is_none() && transport.time > transport.end && !self.shows_move;
        if has_moved && !(is_placing && is_unkeyed(document))
            || (is_new_move || is_new_pose) && (self.key.is_some() || self.shows_move)
        {
            self.show_move(transport.time);
        }
    }

    /// Returns whether the move has changed.
    fn fit(&mut self, document: &Document) -> bool {
        let is_new = (&self.source.0, &self.source.1) != (&document.keys, &document.boxes);
        if is_new {
            self.source = (document.keys.clone(), document.boxes.clone());
            self.fitted = document.motion().ok().map(|motion| self.poser.puppet().fit(&motion));
        }
        is_new
    }

    /// Whether the move has taken the place of a pose that is in no key and not in the library.
    pub fn hides_work(&self, document: &Document) -> bool {
        self.shows_move && is_unkeyed(document) && document.library.iter().all(|kept| kept.pose != document.pose)
    }

    /// Shows the move at a time, with the pins and hand shapes of the key before it.
    fn show_move(&mut self, time: f32) {
        let (Some(fitted), keys) = (&self.fitted, &self.source.0) else { return };
        let before = &keys[keys.partition_point(|key| key.time <= time + 0.5 * FRAME).saturating_sub(1)];
        let mut joints = self.poser.joints().to_vec();
        fitted.sample(time, &mut joints);
        let tween = self.poser.puppet().capture(&joints).with_pins(before.pose.pins());
        let shaped = surefoot::Side::BOTH.into_iter().filter_map(|side| Some((side, before.pose.hand(side)?)));
        let on_key = shaped.fold(tween.clone(), |pose, (side, shape)| pose.with_hand(side, shape));
        self.poser.set_pose(if self.key.is_some() { &on_key } else { &tween });
        self.shows_move = true;
    }

    /// Makes one edit, and records it in the document.
    pub fn edit<T>(
        &mut self,
        desk: &mut Desk,
        edit: impl FnOnce(&mut Poser) -> Result<T, surefoot::Error>,
    ) -> Option<T> {
        let outcome = edit(&mut self.poser).inspect_err(|error| desk.notice = error.to_string()).ok();
        self.pose = self.poser.pose();
        desk.document.pose = self.pose.clone();
        if let Some(key) = self.key.and_then(|key| desk.document.keys.get_mut(key)) {
            key.pose = self.pose.clone();
        }
        self.shows_move = false;
        self.fit(&desk.document);
        outcome
    }

    /// An edit that cannot fail.
    pub fn change(&mut self, desk: &mut Desk, change: impl FnOnce(&mut Poser)) {
        self.edit(desk, |poser| {
            change(poser);
            Ok(())
        });
    }

    pub fn draw_boxes(&self, list: &mut DrawList, time: f32, shows_hurt: bool) {
        let joints = self.poser.joints();
        let hurt = self.poser.puppet().hurt_boxes(joints).filter(|_| shows_hurt).map(|(_, shape)| (shape, theme::HURT));
        let active = self
            .fitted
            .iter()
            .flat_map(|fitted| fitted.active_boxes(time, joints))
            .map(|(_, shape)| (shape, theme::PIN));
        for (shape, color) in hurt.chain(active).collect::<Vec<(OrientedBox, _)>>() {
            list.marks.extend(Mark::edges(&shape, theme::linear(color)));
        }
    }
}

fn is_unkeyed(document: &Document) -> bool {
    document.pose != Pose::new() && document.keys.iter().all(|key| key.pose != document.pose)
}

/// The key that a time is on.
pub fn at(keys: &[MoveKey], time: f32) -> Option<usize> {
    keys.iter().position(|key| (key.time - time).abs() <= 0.5 * FRAME)
}
