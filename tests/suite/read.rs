use gridwarden::Cell::{Floor, Hazard, Wall};
use gridwarden::{Job, Map, Result, read};
use proptest::prelude::*;

use crate::support::seeded;

fn contain_map(bytes: impl AsRef<[u8]>) -> Result<Map> {
    read::stream(bytes.as_ref(), Job::Contain, &Default::default())
}

#[test]
fn grids_as_people_save_them_read_alike() {
    let utf16: Vec<u8> = "\u{feff}2 3\r\n2 0 1\r\n0 0 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        "2 3\n2 0 1\n0 0 1\n",
        "2 0 1\n0 0 1",
        "201\n001\n",
        "2 3\n201\n001\n",
        "2 3 2 0 1 0 0 1",
        "2 3\n2 0 1 0 0 1",
        "2 3 201001",
        "\u{feff}2 3\r\n2 0 1 \r\n\r\n0 0 1\r\n\r\n",
        "2 3\r2 0 1\r0 0 1\r",
        "  2\u{a0}0\u{a0}1\n  0  0  1\n",
        "2,3,\n2,0,1\n0,0,1\n,,\n",
        "\"2\";\"0\";\"1\"\n\"0\";\"0\";\"1\"\n",
        "2\t0\t1\n0\t0\t1\n",
        "2.0,0.0,1.0\n0.0,0.0,1.0\n",
        "2,0;0,0;1,0\n0,0;0,0;1,0\n",
        "2.000e+00 0.000e+00 1.000e+00\n0.000e+00 0.000e+00 1.000e+00\n",
        "[[2, 0, 1],\n [0, 0, 1]]",
        "Lab, floor 2\n\n2 3\n2 0 1\n0 0 1\n",
        "예제 입력 1\n2 3\n2 0 1\n0 0 1\n",
        "```text\n2 0 1\n0 0 1\n```\n",
        "Lab 2027-01-02\n2 0 1\n0 0 1\n",
        "*.#\n..#\n",
        "# The lab\n2 3\n* . #\n. . #\n",
    ];
    for form in forms.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let map = contain_map(form).unwrap_or_else(|error| panic!("{}: {error}", form.escape_ascii()));
        assert_eq!((map.rows(), map.cells()), (2, &[Hazard, Floor, Wall, Floor, Floor, Wall][..]));
    }
}

#[test]
fn a_map_two_columns_wide_needs_no_size_line_unless_it_looks_like_one() {
    assert_eq!(contain_map("0 2\n0 0\n1 0").unwrap().rows(), 3);
    assert_eq!(contain_map("2 2\n0 0\n1 0").unwrap().rows(), 2);
    assert!(contain_map("1 2\n0 0\n1 0").unwrap_err().help().contains("two columns wide"));
}

#[test]
fn faults_are_named_with_their_line_and_column() {
    let cases: [(&[u8], _, _); 17] = [
        (b"", (1, 1), "is empty"),
        (b"hello there\n", (1, 1), "no grid"),
        (b"3 3\n", (1, 4), "ends after 0 of the 3 rows"),
        (b"3 3\n0 0 2\n0 0 0\n", (3, 6), "ends after 2 of the 3 rows"),
        (b"1 3\r\n0 0 2\r\n0 0 0\r\n", (3, 1), "says 1 rows"),
        (b"2 4\n0 0 2\n0 0 0\n", (2, 6), "has 3 cells, but the size line says 4"),
        (b"0 0 2\n0 0 0 1\n", (2, 7), "has 4 cells, but the first row has 3"),
        (b"0 O 2\n0 0 0\n", (1, 3), "unknown cell `O`"),
        (b"n/a,0,2\n0,0,0\n", (1, 1), "unknown cell `n/a`"),
        (b"..wall..\n.*......\n", (1, 3), "unknown cell `w`"),
        (b"..x.\n.*..\n", (1, 3), "unknown cell `x`"),
        (b"0 0 2\n0 # 0\n", (2, 3), "unknown cell `#`"),
        (b"0 0 2\n0 0 0.5\n", (2, 5), "unknown cell `0.5`"),
        (b"0,,2,0\n0,0,,0\n", (1, 3), "cell is empty"),
        (b"1 3\n0 5 6\n", (2, 3), "gridwarden watch"),
        (b"999999999 999999999\n0\n", (1, 1), "past the limit"),
        (b"0 0\n\x00\x01\xff", (2, 1), "binary data"),
    ];
    for (input, place, words) in cases {
        let error = contain_map(input).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.place().map(|place| (place.line, place.column)), Some(place), "{error}");
    }
}

#[test]
fn occupancy_makes_every_other_number_a_wall() {
    let options = read::Options { occupancy: true, ..Default::default() };
    assert_eq!(read::text("0 100 -1 1", Job::Watch, &options).unwrap().cells(), [Floor, Wall, Wall, Wall]);
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_text_gives_a_map_or_a_placed_error(text in "[0-26 ,;\n\r\t.#*Pe\"é-]{0,24}") {
        if let Err(error) = contain_map(&text) {
            let place = error.place().expect("an error in text has a place");
            prop_assert!(place.text.get(place.span.clone()).is_some());
        }
    }
}
