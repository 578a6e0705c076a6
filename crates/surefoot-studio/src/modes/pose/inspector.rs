//! Posing by numbers and buttons.

use eframe::egui::{Button, RichText, Ui};
use surefoot::posing::{Handle, Limb, Pose, Poser};
use surefoot::{Part, Side};
use surefoot_stage::mannequin::DEFAULT_HEIGHT;

use super::board::Board;
use super::handles::{self, Handles};
use crate::theme;
use crate::widgets::{self, Number, Row};
use crate::work::Desk;

const ARMS_FIRST: [Limb; 4] = [Limb::LeftArm, Limb::RightArm, Limb::LeftLeg, Limb::RightLeg];

#[derive(Default)]
pub struct Inspector {
    /// Among [`ARMS_FIRST`], and the selection that last chose it.
    limb: usize,
    followed: Option<Part>,
    clip_time: f32,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, board: &mut Board, handles: &mut Handles) {
        match widgets::segments(ui, &["Mirror", "Drop to ground", "Reset pose"], None) {
            Some(0) => board.change(desk, Poser::mirror),
            Some(1) => board.change(desk, |poser| _ = poser.drop_to_ground()),
            Some(_) => board.change(desk, |poser| poser.set_pose(&Pose::new())),
            None => {}
        }
        widgets::heading(ui, "Pins");
        pins(ui, desk, board, handles);
        widgets::heading(ui, "Limb");
        self.limb(ui, desk, board);
        widgets::heading(ui, "Hand shapes");
        Side::BOTH.into_iter().for_each(|side| hand(ui, desk, board, side));
        turn(ui, desk, board);
        widgets::heading(ui, "Character");
        self.clip_frame(ui, desk, board);
        if desk.character.path.is_none() {
            let (height, help) = (desk.document.height, "The mannequin's. Poses and moves fit it at any height.");
            let number = Number { name: "Height", range: 0.5..=2.5, unit: " m", decimals: 2 };
            desk.document.height = number.row(ui, "Height", help, height, Some(DEFAULT_HEIGHT)).unwrap_or(height);
        }
        super::keys::inspector(ui, desk, board);
    }

    fn limb(&mut self, ui: &mut Ui, desk: &mut Desk, board: &mut Board) {
        let part = handles::selected(desk);
        if std::mem::replace(&mut self.followed, part) != part {
            self.limb = ARMS_FIRST.iter().position(|&limb| Some(limb) == part.and_then(Limb::of)).unwrap_or(self.limb);
        }
        let names = ARMS_FIRST.map(|limb| widgets::words(limb.name()));
        self.limb = widgets::segments(ui, &names, Some(self.limb)).unwrap_or(self.limb);
        let limb = ARMS_FIRST[self.limb];
        let Some(controls) = board.poser.limb(limb) else {
            return widgets::note(ui, "The character has no such limb.");
        };
        let swivel = Number { name: "Swivel", range: -180.0..=180.0, unit: "°", decimals: 0 };
        let help = "Where the knee or elbow points. 0 is its natural way, and more is outward.";
        if let Some(degrees) = swivel.row(ui, "Swivel", help, controls.swivel.to_degrees(), Some(0.0)) {
            board.edit(desk, |poser| poser.set_swivel(limb, degrees.to_radians()));
        }
        let extension = Number { name: "Extension", range: 0.0..=100.0, unit: "%", decimals: 0 };
        let help = "From fully bent to straight. If the hand or foot is pinned, the hips move instead.";
        if let Some(percent) = extension.row(ui, "Extension", help, controls.extension, Some(100.0)) {
            board.edit(desk, |poser| poser.set_extension(limb, percent));
        }
    }

    fn clip_frame(&mut self, ui: &mut Ui, desk: &mut Desk, board: &mut Board) {
        let (clip, mut joints) = (desk.clip().clone(), desk.character.model().pose().to_vec());
        let number = Number { name: "Clip time", range: 0.0..=clip.duration().max(0.01), unit: " s", decimals: 2 };
        let help = format!(
            "Takes the pose from a frame of {}, the clip chosen on the left.",
            desk.character.clip_name(desk.clip)
        );
        if let Some(time) = number.row(ui, "Pose from clip", &help, self.clip_time.min(clip.duration()), None) {
            self.clip_time = time;
            clip.sample(time, &mut joints);
            board.edit(desk, |poser| poser.set_joints(&joints));
        }
    }
}

fn pins(ui: &mut Ui, desk: &mut Desk, board: &mut Board, handles: &mut Handles) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
        let size = [((ui.available_width() - 6.0) / 4.0).floor(), ui.spacing().interact_size.y];
        for limb in ARMS_FIRST {
            let (name, is_pinned) = (widgets::words(limb.end().name()), board.poser.pins().contains(limb));
            let button = Button::new(RichText::new(&name)).selected(is_pinned);
            let button =
                ui.add_sized(size, if is_pinned { button.fill(theme::PIN.gamma_multiply(0.75)) } else { button });
            if button.accessible_name(format!("Pin {}", name.to_lowercase())).clicked() {
                board.change(desk, |poser| handles::toggle_pin(poser, limb));
            }
        }
    });
    ui.horizontal(|ui| {
        let help = "While a foot is pinned, a hand that is dragged out of reach takes the body with it.";
        ui.checkbox(&mut handles.body_follows, "Body follows hands").on_hover_text(help);
        let mut is_stretchy = board.poser.is_stretchy();
        ui.checkbox(&mut is_stretchy, "Limbs stretch")
            .on_hover_text("A limb that is too short grows, instead of stopping the move.");
        board.poser.set_stretchy(is_stretchy);
    });
}

fn hand(ui: &mut Ui, desk: &mut Desk, board: &mut Board, side: Side) {
    let (label, pose) = (format!("{} hand", widgets::words(side.name())), board.poser.pose());
    let current = pose.hand(side).map_or("as posed", |shape| shape.name());
    let mut picked = None;
    Row::new(&label, "Open a file of hand shapes to add your own.").show(ui, |ui| {
        picked = widgets::choose(
            ui,
            &format!("{label} shape"),
            current,
            desk.document.shapes.iter().map(|shape| shape.name()),
        );
    });
    if let Some(shape) = picked.and_then(|picked| desk.document.shapes.iter().nth(picked).cloned()) {
        board.change(desk, |poser| poser.set_hand(side, &shape));
    }
}

/// The selected part's angles, or with none selected, the way that the whole character faces.
fn turn(ui: &mut Ui, desk: &mut Desk, board: &mut Board) {
    let (part, pose) = (handles::selected(desk), board.poser.pose());
    widgets::heading(
        ui,
        &format!("Turn: {}", part.map_or("whole character".to_owned(), |part| widgets::words(part.name()))),
    );
    let number = Number { name: "Turn", range: -180.0..=180.0, unit: "°", decimals: 0 };
    let Some(part) = part else {
        let key = "Gy".parse().ok();
        let now = key.map_or(0.0, |key| pose.get(key));
        if let Some(degrees) = number.row(ui, "Facing", "Turns the pivot, to the left.", now.to_degrees(), Some(0.0)) {
            board.edit(desk, |poser| {
                poser.turn_by_angles(Handle::Pivot, surefoot::Vec3::Y * (degrees.to_radians() - now))
            });
        }
        return;
    };
    let (angles, mut edited) = (pose.angles(part).to_array().map(f32::to_degrees), None);
    let help = "About the part's own axes: X bows, Y turns left and Z leans right.";
    let row = Row { name: "Angles", help, is_changed: angles.iter().any(|angle| angle.abs() > 0.5) };
    let is_reset = row.show(ui, |ui| edited = number.triple(ui, angles));
    if let Some(degrees) = edited.or(is_reset.then_some([0.0; 3])) {
        board.edit(desk, |poser| {
            // Asking the poser for the turn between the two keeps the pins, which setting the pose would move.
            let mut wanted = poser.clone();
            wanted.set_pose(&pose.with_angles(part, degrees.map(f32::to_radians).into()));
            let [from, to] = [&*poser, &wanted].map(|poser| poser.locate(part).unwrap_or_default().rotation);
            poser.turn(part, to * from.inverse())
        });
    }
}
