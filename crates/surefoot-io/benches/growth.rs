//! How the time and memory of reading grow with the input: `cargo bench -p surefoot-io`.
//!
//! Each read has a new process. In a shared one, small files would reuse warm memory while large ones took new pages.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use cpu_time::ThreadTime;
use surefoot_io::{Level, Model};

/// Squares along each side of the ground: 100,000 and 1,000,000 triangles.
const SIDES: [usize; 2] = [224, 708];
/// At 120 a second, these last 9 s and 90 s.
const FRAMES: [usize; 2] = [1_080, 10_800];
const JOINTS: usize = 60;
const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(kind) = std::env::args().nth(1).filter(|kind| kind == "level" || kind == "clip") {
        return read_once(&kind);
    }
    println!("{:<12}{:>24}{:>24}{:>24}", "", "file, MB", "processor time, ms", "heap, MB");
    compare("OBJ", "level", SIDES.map(obj))?;
    compare("glTF", "level", SIDES.map(|side| glb(&obj(side))))?;
    compare("FBX", "level", SIDES.map(fbx))?;
    compare("BVH", "clip", FRAMES.map(bvh))?;
    let converted = |frames| Model::from_bytes(&bvh(frames)).and_then(|model| model.to_glb());
    compare("glTF", "clip", FRAMES.map(|frames| converted(frames).expect("the clip is sound")))
}

/// Reads a file from standard input, and prints the milliseconds and megabytes that it took.
fn read_once(kind: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut file = Vec::new();
    std::io::stdin().read_to_end(&mut file)?;
    let start = ThreadTime::now();
    let heap = allocation_counter::measure(|| match kind {
        "level" => drop(Level::from_bytes(&file).expect("the level is sound")),
        _ => drop(Model::from_bytes(&file).expect("the clip is sound")),
    });
    print!("{} {}", start.elapsed().as_secs_f64() * 1e3, heap.bytes_max as f64 / 1e6);
    Ok(())
}

fn compare(format: &str, kind: &str, files: [Vec<u8>; 2]) -> Result<(), Box<dyn std::error::Error>> {
    let (mut times, mut heaps) = ([f64::INFINITY; 2], [0.0; 2]);
    for which in [0, 1].repeat(RUNS) {
        let mut reader = Command::new(std::env::current_exe()?);
        let mut reader = reader.arg(kind).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        reader.stdin.take().ok_or("no pipe")?.write_all(&files[which])?;
        let printed = String::from_utf8(reader.wait_with_output()?.stdout)?;
        let (time, heap) = printed.split_once(' ').ok_or("the reader failed")?;
        (times[which], heaps[which]) = (times[which].min(time.parse()?), heap.parse()?);
    }
    let sizes = files.map(|file| file.len() as f64 / 1e6);
    let cell = |[small, large]: [f64; 2]| format!("{:>24}", format!("{small:.1} to {large:.1}, x{:.1}", large / small));
    println!("{:<12}{}", format!("{format} {kind}"), [sizes, times, heaps].map(cell).concat());
    Ok(())
}

fn points(side: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..=side).flat_map(move |x| (0..=side).map(move |z| [x, (x * z) % 3, z]))
}

fn squares(side: usize) -> impl Iterator<Item = [usize; 4]> {
    let firsts = (0..side).flat_map(move |x| (0..side).map(move |z| x * (side + 1) + z));
    firsts.map(move |first| [first, first + 1, first + side + 2, first + side + 1])
}

fn obj(side: usize) -> Vec<u8> {
    let points = points(side).map(|[x, y, z]| format!("v {x}.0 0.{y} {z}.0\n"));
    let faces =
        squares(side).map(|square| square.map(|corner| corner + 1)).map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n"));
    points.chain(faces).collect::<String>().into()
}

fn glb(obj: &[u8]) -> Vec<u8> {
    Level::from_bytes(obj).and_then(|level| level.to_model()?.to_glb()).expect("the level is sound")
}

fn fbx(side: usize) -> Vec<u8> {
    let points: Vec<String> = points(side).map(|[x, y, z]| format!("{x},{y},{z}")).collect();
    let faces: Vec<String> = squares(side).map(|[a, b, c, d]| format!("{a},{b},{c},-{}", d + 1)).collect();
    let vertices = format!("Vertices: *{} {{\na: {}\n}}", 3 * points.len(), points.join(","));
    let corners = format!("PolygonVertexIndex: *{} {{\na: {}\n}}", 4 * faces.len(), faces.join(","));
    let objects = format!(
        "Model: 1, \"Model::ground\", \"Mesh\" {{\n}}\nGeometry: 2, \"Geometry::\", \"Mesh\" {{\n{vertices}\n{corners}\n}}"
    );
    format!("; FBX 7.4.0 project file\nObjects: {{\n{objects}\n}}\nConnections: {{\nC: \"OO\",1,0\nC: \"OO\",2,1\n}}\n")
        .into()
}

fn bvh(frames: usize) -> Vec<u8> {
    let joint = "{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n";
    let joints: String = (1..JOINTS).map(|index| format!("JOINT j{index}\n{joint}")).collect();
    let motion: String = (0..frames).map(|frame| format!("{}.25 ", frame % 90).repeat(3 * JOINTS) + "\n").collect();
    let ends = "}\n".repeat(JOINTS);
    format!("HIERARCHY\nROOT j0\n{joint}{joints}{ends}MOTION\nFrames: {frames}\nFrame Time: 0.008333\n{motion}").into()
}
