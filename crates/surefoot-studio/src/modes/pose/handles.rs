//! Posing by hand, in the viewport.

use eframe::egui::{Color32, Ui};
use surefoot::posing::{Handle, Limb, Poser};
use surefoot::{Part, Target, Vec3};
use surefoot_stage::draw::DrawList;

use super::board::Board;
use crate::viewport::{Action, Control, Form, Gizmo, Posed, View};
use crate::work::Desk;
use crate::{theme, widgets};

/// Every part that can be dragged, and the colour of its dot.
const DOTS: [(Part, Color32); 10] = [
    (Part::LeftLowerLeg, theme::POLE),
    (Part::RightLowerLeg, theme::POLE),
    (Part::LeftLowerArm, theme::POLE),
    (Part::RightLowerArm, theme::POLE),
    (Part::Head, theme::GOLD),
    (Part::Hips, theme::GOLD),
    (Part::LeftFoot, theme::ACCENT),
    (Part::RightFoot, theme::ACCENT),
    (Part::LeftHand, theme::ACCENT),
    (Part::RightHand, theme::ACCENT),
];
const SELECTED: Color32 = Color32::from_rgb(255, 214, 20);
const POINTED: Color32 = Color32::from_rgb(240, 244, 250);
/// In leg lengths, and in radians: an edit that falls short by less has not been stopped.
const STOPPED: f32 = 0.02;

pub struct Handles {
    gizmo: Gizmo<Handle>,
    /// As it was when the drag began. Each frame starts from it again, so a drag can be taken back.
    start: Option<Poser>,
    is_stopped: bool,
    pub body_follows: bool,
}

impl Default for Handles {
    fn default() -> Self {
        Self { gizmo: Gizmo::default(), start: None, is_stopped: false, body_follows: true }
    }
}

/// The part that a bone is, or hangs from.
pub fn part_of(bone: usize, desk: &Desk) -> Option<Part> {
    let part = |joint: usize| desk.rig.humanoid()?.parts().find(|&(_, own)| own == joint).map(|(part, _)| part);
    desk.rig.skeleton().lineage(bone).find_map(part)
}

pub fn selected(desk: &Desk) -> Option<Part> {
    part_of(desk.selection.bone?, desk)
}

fn select(part: Part, desk: &mut Desk) {
    match desk.rig.humanoid().and_then(|humanoid| humanoid.joint(part)) {
        Some(bone) => desk.selection.select(bone),
        None => desk.selection.bone = None,
    }
}

/// The limb whose hand or foot this is.
fn pinnable(handle: Handle) -> Option<Limb> {
    Limb::ALL.into_iter().find(|limb| handle == Handle::Part(limb.end()))
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.gizmo.is_dragging()
    }

    pub fn interact(&mut self, view: &View, desk: &mut Desk, board: &mut Board) {
        self.is_stopped = false;
        for action in self.gizmo.interact(view, &controls(&board.poser, desk)) {
            match action {
                Action::Grab(handle) => {
                    self.start = Some(board.poser.clone());
                    if let Handle::Part(part) = handle {
                        select(part, desk);
                    }
                }
                Action::Click(handle) => match (pinnable(handle), handle) {
                    (Some(limb), _) => board.change(desk, |poser| toggle_pin(poser, limb)),
                    (None, Handle::Part(part)) => select(part, desk),
                    _ => {}
                },
                Action::Move(handle, to) => {
                    let body_follows = self.body_follows;
                    self.redo(desk, board, |poser| drag(poser, handle, to, body_follows));
                }
                Action::Turn(handle, turn) => self.redo(desk, board, |poser| Ok(poser.turn(handle, turn)?.angle)),
                Action::Cancel => self.redo(desk, board, |_| Ok(0.0)),
            }
        }
    }

    /// `edit` gives how far short it fell.
    fn redo(
        &mut self,
        desk: &mut Desk,
        board: &mut Board,
        edit: impl FnOnce(&mut Poser) -> Result<f32, surefoot::Error>,
    ) {
        if let Some(start) = &self.start {
            board.poser.clone_from(start);
            self.is_stopped = board.edit(desk, edit).is_some_and(|miss| miss > STOPPED);
        }
    }

    /// Tints the part under the pointer and the selected one, and selects on a click.
    pub fn pick_part(&self, view: &View, posed: &Posed, desk: &mut Desk, list: &mut DrawList) {
        let pointer = view.hover().filter(|_| !self.gizmo.is_hot());
        let pointed = pointer.and_then(|pointer| part_of(posed.bone_at(&view.lens, pointer, desk.shows_bones)?, desk));
        match pointed {
            Some(part) if view.response.clicked() => select(part, desk),
            None if view.response.clicked() && pointer.is_some() => desk.selection.bone = None,
            _ => {}
        }
        for (part, color) in
            [(pointed, POINTED), (selected(desk), SELECTED)].into_iter().filter(|(part, _)| part.is_some())
        {
            posed.tint(list, |bone| part_of(bone, desk) == part, color);
        }
        pointed.inspect(|part| view.tip(&widgets::words(part.name())));
    }

    pub fn paint(&self, ui: &Ui, view: &View, desk: &Desk, board: &Board) {
        self.gizmo.paint(ui, view, &controls(&board.poser, desk));
        if self.is_stopped {
            let text = "A limb is at full stretch. Bend it first, unpin it, or let limbs stretch.";
            view.tag(
                view.response.rect.center_top() + eframe::egui::vec2(0.0, 46.0),
                eframe::egui::Align2::CENTER_TOP,
                text,
                theme::WARNING,
            );
        }
    }
}

pub fn toggle_pin(poser: &mut Poser, limb: Limb) {
    poser.set_pins(poser.pins().with(limb, !poser.pins().contains(limb)));
}

/// Gives how far short of `to` a limb's length stopped it, in leg lengths.
fn drag(poser: &mut Poser, handle: Handle, to: Vec3, body_follows: bool) -> Result<f32, surefoot::Error> {
    // With no foot pinned, the whole body would float after the hand.
    let is_grounded = [Limb::LeftLeg, Limb::RightLeg].into_iter().any(|leg| poser.pins().contains(leg));
    match handle {
        Handle::Part(hand @ (Part::LeftHand | Part::RightHand)) if body_follows && is_grounded => {
            poser.reach(&[(hand, Target::new(to))]).map(|_| 0.0)
        }
        _ => {
            let from = poser.locate(handle).map_or(to, |place| place.translation);
            let miss = poser.move_by(handle, to - from)?.distance / poser.puppet().leg_length();
            let must_arrive = handle == Part::Hips.into() || pinnable(handle).is_some();
            Ok(if must_arrive { miss } else { 0.0 })
        }
    }
}

fn controls(poser: &Poser, desk: &Desk) -> Vec<Control<Handle>> {
    let control = |key: Handle, form: Form| {
        Some(Control { key, name: widgets::words(key.name()), at: poser.locate(key)?.translation, form })
    };
    let mut controls = Vec::new();
    if let Some((part, place)) = selected(desk).and_then(|part| Some((part, poser.locate(part)?))) {
        controls.extend(control(part.into(), Form::Rings(place.rotation * poser.puppet().pose_space().rotation)));
        let moves = part == Part::Hips || pinnable(part.into()).is_some();
        controls.extend(control(part.into(), Form::Arrows).filter(|_| moves));
    }
    controls.extend(control(Handle::Pivot, Form::Dot(theme::FAINT)));
    for (part, color) in DOTS {
        let is_pinned = pinnable(part.into()).is_some_and(|limb| poser.pins().contains(limb));
        controls.extend(control(part.into(), if is_pinned { Form::Pin } else { Form::Dot(color) }));
    }
    controls
}
