//! Paths as people save them give the clean file's poses, or an error that names the line and the cause.

use feeler::{DQuat, DVec3, Decimal, Loader, PathReader, Pose, PosePath};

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
    let text = format!("\u{feff}{CLEAN}");
    check_same(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    check_same(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    let utf32: Vec<u8> = text.chars().flat_map(|c| (c as u32).to_le_bytes()).collect();
    assert!(PosePath::read_bytes(&utf32).unwrap_err().to_string().contains("UTF-32"));
    let western = PosePath::read_bytes(b"x (\xb5m);y;z;yaw (\xb0)\n1\xa0500,5;0;0;0\n").unwrap();
    assert_eq!(western.poses()[0].translation().x, 1500.5 * 1e-3);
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
    check_one("x;y;z\n1,250;0,500;3\n", [1.25, 0.5, 3.0], None);
    for text in ["x;y;z\n1,250;0;3\n", "x\ty\tz\n1,250\t0\t3\n", "x,y,z\n\"1,250\",0,3\n"] {
        check_refused(text, "the comma in \"1,250\" may be a decimal sign or may part thousands");
        for (sign, x) in [(Decimal::Comma, 1.25), (Decimal::Point, 1250.0)] {
            assert_eq!(
                PathReader::new().decimal(sign).read_bytes(text.as_bytes()).unwrap().poses()[0].translation().x,
                x
            );
        }
    }
    check_one("x\ty\tz\n1,250\t2.5\t3\n", [1250.0, 2.5, 3.0], None);
    check_refused("x;y;z\n1,250;2.500;3\n", "the comma in \"1,250\"");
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
    check_one("x (cm),y,z\n1,0,2\n", [10.0, 0.0, 20.0], Some("from \"cm\" to"));
    check_one("t,x,y,z\ns,m,m,m\n0,1,0,2\n", [1e3, 0.0, 2e3], Some("from \"m\" to"));
    check_one("x,y,z\n-,-,-\n1,0,2\n", [1.0, 0.0, 2.0], None);
    check_same(CLEAN.replace("\n0,", "\n# go,\"in\n0,"));
    check_same(CLEAN.replace(',', " ").replace("\n0 ", "\n# past the 2 \" flange\n0 "));
}

/// Checks where a path of one row, at the origin, takes the x and the y axis.
#[track_caller]
fn check_turn(columns: &str, values: &str, form: &str, images: [DVec3; 2]) {
    let reader = if form.is_empty() { PathReader::new() } else { PathReader::new().rotation(form.parse().unwrap()) };
    let pose = reader.read_bytes(format!("x,y,z,{columns}\n0,0,0,{values}\n").as_bytes()).unwrap().poses()[0];
    let found = [DVec3::X, DVec3::Y].map(|axis| pose.transform_point(axis));
    assert!(found[0].abs_diff_eq(images[0], 1e-12) && found[1].abs_diff_eq(images[1], 1e-12), "{columns}: {found:?}");
}

#[test]
fn a_rotation_is_read_where_its_names_or_the_user_fix_the_convention() {
    use DVec3 as V;
    // A quarter turn about the fixed x, and then one about the fixed z.
    let (turned, third) = ([V::Y, V::Z], std::f64::consts::TAU / 3.0 / 3f64.sqrt());
    for (columns, values, form) in [
        ("quat_x,quat_y,quat_z,quat_w", ".5,.5,.5,.5", ""),
        ("pose.orientation.w,pose.orientation.x,pose.orientation.y,pose.orientation.z", ".5,.5,.5,.5", ""),
        ("roll (deg),pitch [°],yaw_deg", "90,0,90", ""),
        ("roll（deg）,yaw（deg）", "90,90", ""),
        ("W,P,R", "90,0,90", ""),
        ("r11,r12,r13,r21,r22,r23,r31,r32,r33", "0,0,1,1,0,0,0,1,0", ""),
        ("yaw,roll", "90,90", "deg"),
        ("A,B,C", "90,0,90", "ZYX:deg"),
        ("rx,ry,rz", "90,0,90", "xyz:deg"),
        ("rx,ry,rz", "90,0,90", "ZYX:deg"),
        ("rx,ry,rz", &format!("{third},{third},{third}"), "vector:rad"),
    ] {
        check_turn(columns, values, form, turned);
    }
    check_turn("A,B,C", "90,0,0", "ZYX:deg", [V::Y, -V::X]);
    check_turn("W,P,R", "0,90,90", "", [-V::Z, -V::X]);
    check_turn("rx,ry,rz", "90,0,90", "XYZ:deg", [V::Z, -V::X]);
    check_turn("q0,q1,q2,q3", "0,1,0,0", "wxyz", [V::X, -V::Y]);
    check_turn("q0,q1,q2,q3", "0,1,0,0", "xyzw", [-V::X, V::Y]);
    check_turn("rz (rad)", "3.141592653589793", "", [-V::X, -V::Y]);
    for (columns, values, form) in [("A,B,C", "0,0.0,-0", ""), ("yaw", "9", "none"), ("r,g,b,yaw_rate", "1,2,3,4", "")]
    {
        check_turn(columns, values, form, [V::X, V::Y]);
    }
    let ros = "%time,field.position.x,field.position.y,field.position.z,field.orientation.x,field.orientation.y,\
               field.orientation.z,field.orientation.w\n7,1.5,-2,1250.25,0,0,0.6,0.8\n8,0,1e-3,-0.125,0,0,0,1\n";
    check_same(ros);
}

#[test]
fn a_rotation_that_could_mean_two_things_names_its_columns_and_the_option() {
    for (columns, values, remedy) in [
        ("yaw", "90", "`--rotation deg`"),
        ("A,B,C", "0,0,30", "`--rotation ZYX:deg`"),
        ("rx (deg),ry (deg),rz (deg)", "1,2,3", "`--rotation ZYX:deg`"),
        ("q0,q1,q2,q3", "1,0,0,0", "`--rotation wxyz`"),
        ("YawDeg", "5", "`--rotation none`"),
        ("tilt (deg)", "5", "`--rotation none`"),
    ] {
        let error =
            PosePath::read_bytes(format!("x,y,z,{columns}\n0,0,0,{values}\n").as_bytes()).unwrap_err().to_string();
        assert!(columns.split(',').all(|name| error.contains(name)) && error.contains(remedy), "{error}");
    }
}

#[test]
fn a_converted_path_needs_models_whose_unit_is_known() {
    let plate = |loader: Loader| loader.read_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "plate.obj").unwrap();
    let path = PosePath::read_bytes(b"x (m),y (m),z (m)\n0,0,1\n").unwrap();
    assert!(
        path.check_unit(plate(Loader::new()).is_in_millimetres()).unwrap_err().to_string().contains("scale: 1000 if")
    );
    assert_eq!(path.check_unit(plate(Loader::new().scale(1000.0)).is_in_millimetres()), Ok(()));
    assert_eq!(
        PosePath::read_bytes(CLEAN.as_bytes()).unwrap().check_unit(plate(Loader::new()).is_in_millimetres()),
        Ok(())
    );
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let mut rng = feeler_geom::Rng::new(1);
    for text in [CLEAN, "t;x (in);y;z;W;P;R;note\ns;in;in;in;deg;deg;deg;-\n# one\n1;1,5;2;3;4;5;6;\"a\nb\"\n"] {
        for at in 0..text.len() {
            let mut changed = text.as_bytes().to_vec();
            for _ in 0..20 {
                changed[at] = rng.bits() as u8;
                for bytes in [&changed[..], &changed[..=at]] {
                    assert!(PosePath::read_bytes(bytes).map_or(true, |path| (1..=3).contains(&path.poses().len())));
                }
            }
        }
    }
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
