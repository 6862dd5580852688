//! Moving AI maps, ROS maps and drawings, and the flags that correct a reading.

use gridwarden::Cell::{Floor, Unknown, Wall};
use gridwarden::{Cell, Job, Map, Position, Result, read};
use image::{GrayImage, Luma};

use crate::cli::{Folder, run};

const YAML: &str =
    "image: map.pgm\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";
const PGM: &[u8] = b"P2\n# two rows\n3 2 255\n254 205 0\n254 254 128\n";

fn robot_map(yaml: &str, image: &[u8]) -> Result<Map> {
    let folder = Folder::with(&[("map.yaml", yaml.as_bytes()), ("map.pgm", image)]);
    read::file(folder.0.path().join("map.yaml"), Job::Contain, &Default::default())
}

#[test]
fn a_moving_ai_map_reads_and_names_its_faults() {
    let read = |rows: &str| {
        read::text(&format!("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n{rows}"), Job::Watch, &Default::default())
    };
    assert_eq!(read(".GS@\r\nOTW.").unwrap().cells(), [Floor, Floor, Floor, Wall, Wall, Wall, Wall, Floor]);
    for (rows, line) in [("....\n..?.", 6), ("...\n....", 5), ("....", 5), ("....\n....\n....", 7)] {
        assert_eq!(read(rows).unwrap_err().place().unwrap().line, line);
    }
}

#[test]
fn ros_greys_follow_the_mode_and_unexplored_is_never_floor() {
    let cells = |yaml: String| robot_map(&yaml, PGM).unwrap().cells().to_vec();
    assert_eq!(cells(YAML.to_owned()), [Floor, Unknown, Wall, Floor, Floor, Unknown]);
    assert_eq!(cells(YAML.replace("negate: 0", "negate: true")), [Wall, Wall, Floor, Wall, Wall, Unknown]);
    assert_eq!(cells(format!("{YAML}mode: Scale")), [Floor, Floor, Wall, Floor, Floor, Unknown]);
    assert_eq!(cells(format!("{YAML}mode: raw")), [Unknown, Unknown, Floor, Unknown, Unknown, Unknown]);
}

#[test]
fn ros_rows_count_from_the_bottom_and_turn_with_the_yaw() {
    let top_right = |yaml: &str| {
        robot_map(yaml, PGM).unwrap().to_metres(Position { row: 0, col: 2 }).unwrap().map(|m| (m * 100.0).round())
    };
    assert_eq!(top_right(YAML), [225.0, 275.0]);
    let turned = YAML.replace("2, 0]", "2, 1.5707963]");
    assert_eq!(top_right(&turned), [25.0, 325.0]);
    let folder = Folder::with(&[("map.yaml", turned.as_bytes()), ("map.pgm", PGM)]);
    assert!(folder.run("watch map.yaml --mount 0.7m,2.8m --range 1m --json").stdout.contains(r#""row":1,"col":1"#));
}

#[test]
fn broken_ros_maps_are_refused() {
    let cases = [
        (YAML.replace("map.pgm", "gone.pgm"), PGM, "gone.pgm"),
        (YAML.replace("resolution: 0.5\n", ""), PGM, "resolution"),
        (YAML.replace("0.5", "0"), PGM, "above 0"),
        (YAML.to_owned(), &PGM[..25], "cannot decode"),
        (YAML.to_owned(), b"P5 90000 90000 255\n", "past the limit"),
    ];
    for (yaml, image, words) in cases {
        let error = robot_map(&yaml, image).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn unknown_space_lets_the_hazard_through_unless_it_is_solid() {
    let folder = Folder::with(&[("map.yaml", YAML.as_bytes()), ("map.pgm", b"P2 4 1 255 254 205 254 254\n")]);
    let ran = folder.run("contain map.yaml --source 0,0 --walls 0 --show");
    assert!(ran.stdout == "0\n" && ran.stderr.contains("crosses 1 unknown cell"));
    assert_eq!(folder.run("contain map.yaml --source 0,0 --walls 0 --solid-unknown").stdout, "2\n");
    for (args, hint) in [("contain map.yaml", "--source"), ("watch map.yaml", "--mounts-every")] {
        let ran = folder.run(args);
        assert!(ran.code == 2 && ran.stderr.contains(hint));
    }
}

#[test]
fn flags_correct_a_reading_and_the_preview_has_rulers() {
    let ran = run("watch --preview --open 0,2 --block 0,4:1,4 --inside 0,0", "..#....\n..#....");
    let expected =
        "  0         5\n0 · · · · ██    \n1 · · ██· ██    \n· floor  █ wall\n2×7 cells: 7 floor, 3 wall, 4 unknown.\n";
    assert_eq!((ran.stdout.as_str(), ran.stderr.strip_suffix("0 places for cameras.\n")), ("", Some(expected)));
}

/// Two rooms: a solid outer wall, a hatched inner one with a door and its leaf, a table, letters and a pillar.
fn drawing() -> GrayImage {
    let is_ink = |x: u32, y: u32| {
        let within = |left, top, right, bottom| (left..right).contains(&x) && (top..bottom).contains(&y);
        let frame = |left, top, right, bottom, width| {
            within(left, top, right, bottom) && !within(left + width, top + width, right - width, bottom - width)
        };
        let hatched = |top, bottom| {
            frame(295, top, 305, bottom, 1) || (within(295, top, 305, bottom) && (x + y).is_multiple_of(7))
        };
        let door_leaf = within(304, 180, 344, 181);
        let letters = within(100, 300, 190, 312) && x % 12 < 8 && (x % 12 < 2 || y == 300);
        frame(50, 50, 550, 400, 8)
            || hatched(50, 181)
            || hatched(220, 400)
            || door_leaf
            || letters
            || frame(400, 100, 460, 140, 1)
            || within(150, 150, 162, 162)
    };
    GrayImage::from_fn(600, 450, |x, y| Luma([if is_ink(x, y) { 30 } else { 250 }]))
}

#[test]
fn a_drawing_keeps_its_walls_and_its_reading_loads_back_exactly() {
    let folder = Folder::with(&[]);
    let path = |name: &str| folder.0.path().join(name);
    let load = |name: &str| read::file(path(name), Job::Watch, &Default::default()).unwrap();
    for name in ["plan.png", "plan.jpg", "plan.bmp"] {
        drawing().save(path(name)).unwrap();
        let map = load(name);
        let cells = |places: &[(usize, usize)]| -> Vec<Cell> {
            places.iter().map(|&(col, row)| map.get(Position { row, col }).unwrap()).collect()
        };
        assert_eq!(cells(&[(53, 200), (299, 100), (301, 300), (155, 155)]), [Wall; 4], "{name}");
        assert_eq!(cells(&[(300, 200), (330, 180), (108, 305), (400, 120)]), [Floor; 4], "{name}");
        assert_eq!(cells(&[(20, 20), (580, 200)]), [Unknown; 2], "{name}");
    }
    assert_eq!(folder.run("watch plan.png --preview -o reading.png").code, 0);
    let mut expected = load("plan.png").cells().to_vec();
    assert!(load("reading.png").cells() == expected);

    let mut painted = image::open(path("reading.png")).unwrap().into_rgb8();
    painted.put_pixel(100, 100, image::Rgb([0, 0, 0]));
    painted.put_pixel(53, 200, image::Rgb([255, 255, 255]));
    painted.save(path("reading.png")).unwrap();
    (expected[100 * 600 + 100], expected[200 * 600 + 53]) = (Wall, Floor);
    assert!(load("reading.png").cells() == expected);
}

#[test]
fn tiny_and_blank_images_read() {
    for (width, height, grey) in [(1, 1, 9), (1, 1, 240), (2, 1, 9), (1, 300, 240), (40, 40, 9)] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        GrayImage::from_pixel(width, height, Luma([grey])).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        let map = read::stream(&bytes.into_inner()[..], Job::Watch, &Default::default()).unwrap();
        assert!(map.cells().iter().all(|&cell| cell == if grey < 128 { Wall } else { Floor }), "{width}×{height}");
    }
}
