//! Paths as people save them give the clean file's poses, or an error that names the line and the cause.

use feeler::{DQuat, DVec3, Pose, PosePath};

const CLEAN: &str = "x,y,z,qx,qy,qz,qw\n1.5,-2,1250.25,0,0,0.6,0.8\n0,1e-3,-0.125,0,0,0,1\n";

#[track_caller]
fn check_same(bytes: impl AsRef<[u8]>) {
    let expected = [
        Pose::new(DVec3::new(1.5, -2.0, 1250.25), DQuat::from_xyzw(0.0, 0.0, 0.6, 0.8)).unwrap(),
        Pose::from_translation(DVec3::new(0.0, 1e-3, -0.125)).unwrap(),
    ];
    let path = PosePath::read_bytes(bytes.as_ref()).unwrap();
    assert_eq!(path.poses(), expected);
    assert_eq!(path.warnings(), [""; 0]);
}

#[track_caller]
fn check_one(text: &str, expected: [f64; 3], warning: Option<&str>) {
    let path = PosePath::read_bytes(text.as_bytes()).unwrap();
    assert_eq!(path.poses(), [Pose::from_translation(expected.into()).unwrap()]);
    assert_eq!(path.warnings().len(), warning.iter().len(), "{:?}", path.warnings());
    assert!(warning.is_none_or(|warning| path.warnings()[0].contains(warning)), "{:?}", path.warnings());
}

#[track_caller]
fn check_refused(text: &str, message: &str) {
    let found = PosePath::read_bytes(text.as_bytes()).unwrap_err().to_string();
    assert!(found.starts_with(message), "{found}");
}

#[test]
fn encodings_and_line_ends() {
    check_same(CLEAN);
    check_same(CLEAN.trim_end());
    check_same(format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")));
    check_same(CLEAN.replace('\n', "\r"));
    check_same([b"Pi\xe8ce\n", CLEAN.as_bytes()].concat());
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{CLEAN}");
        check_same(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        check_same(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
    check_same(format!("\u{feff}{CLEAN}").chars().flat_map(|c| (c as u32).to_le_bytes()).collect::<Vec<_>>());
}

#[test]
fn separators_and_decimal_signs() {
    for separator in [";", "\t", "|", "   ", " ; "] {
        check_same(CLEAN.replace(',', separator));
        check_same(CLEAN.replace(',', separator).replace('.', ","));
    }
    check_same(format!("sep=;\n{}", CLEAN.replace(',', ";")));
    check_same(CLEAN.replace("1250.25", "\"1,250.25\"").replace("-2", "\u{2212}2"));
    check_same(CLEAN.replace(',', ";").replace('.', ",").replace("1250", "1.250"));
    check_same(CLEAN.replace(',', ";").replace('.', ",").replace("1250", "1\u{a0}250"));
    check_one("x;y;z\n1,250;2,500;3\n", [1.25, 2.5, 3.0], None);
    check_one("x\ty\tz\n1,250\t2,500\t3\n", [1.25, 2.5, 3.0], Some("decimal commas"));
    check_one("x\ty\tz\n1,250\t2.5\t3\n", [1250.0, 2.5, 3.0], None);
    check_refused("x;y;z\n1,250;2.500;3\n", "numbers such as 1.250 and 1,250 are mixed");
    check_refused("x,y,z\n1,5,2,5,3,5\n", "line 2: the row has 6 cells, but the header has 3; decimal commas");
}

#[test]
fn titles_comments_and_columns() {
    check_same(format!("The \"long path in x y z,,,\n\n{}\n,,,,,,\n# done, at last\n", CLEAN.replace('\n', "\n\n")));
    check_same(format!("# {CLEAN}"));
    check_same(CLEAN.replace("\n0,", "\nx,y,z,qx,qy,qz,qw\n#9,9,9,0,0,0,1\n0,"));
    check_same(CLEAN.replace(',', ", ").to_uppercase());
    check_same(CLEAN.replace('\n', ",\n"));
    check_same(
        "t,Q_w,X [mm],y (mm),z_mm,q.x,q y,QZ,note\n0,0.8,1.5,-2,1250.25,0,0,0.6,\"a,\nb\"\n1,1,0,.001,-.125,0,0,0\n",
    );
    check_one("x (in),y (in),z (in)\n1,0,2\n", [25.4, 0.0, 50.8], Some("from \"in\" to"));
    check_one("t,x,y,z\ns,m,m,m\n0,1,0,2\n", [1e3, 0.0, 2e3], Some("from \"m\" to"));
    check_one("x,y,z\n-,-,-\n1,0,2\n", [1.0, 0.0, 2.0], None);
    check_one("x,y,z,roll,pitch,yaw\n1,2,3,0,0,90\n", [1.0, 2.0, 3.0], Some("roll is ignored"));
}

#[test]
fn faults_name_their_line_and_cause() {
    check_refused("", "the file is empty");
    check_refused("PK\u{3}\u{4}", "this is a workbook");
    check_refused("1,2,3\n", "line 1: no header names the columns");
    check_refused("title\nx,y\n0,0\n", "line 2: the header has no column z");
    check_refused("x,y,z,qx,qy,qz\n", "line 1: the header has no column qw");
    check_refused("x,y,z,X\n", "line 1: the header has two columns named x");
    check_refused("x (cubits),y,z\n1,2,3\n", "line 1: the unit \"cubits\" of x");
    check_refused("x,y,z\n\n", "line 1: there are no poses");
    check_refused("x,y,z\r\n1,2,3\r\n\r\n0,0\r\n", "line 4: the row has no value for z");
    check_refused("x,y,z\n0,0,nan\n", "line 2: z is \"nan\", which is not finite");
    check_refused("x,y,z\n0,1e999,0\n", "line 2: y is \"1e999\", which is not finite");
    check_refused("x;y;z\n0,5;1;2\n1,5;2;tall\n", "line 3: z is \"tall\", which is not a number");
    check_refused("x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: x is \"#N/A\"");
    check_refused("x,y,z\n1,2,3\n#REF!,#REF!,#REF!\n", "line 3: x is \"#REF!\"");
    check_refused("x,y,z,note\n1,2,3,\"open\n4,5,6,b\n", "line 2: a quoted cell holds further rows");
    check_refused("x,y,z,qx,qy,qz,qw\n0,0,9,0,0,0,0\n", "line 2: the rotation quaternion has length 0");
    let missing = PosePath::read("no such path.csv").unwrap_err().to_string();
    assert!(missing.starts_with("no such path.csv: cannot be read"), "{missing}");
}
