//! What `sweep` says of the motion between its poses.

use crate::{Desk, assert_near};

#[test]
fn a_part_that_jumps_clean_through_another_is_caught() {
    let desk = Desk::new();
    desk.put("jump.csv", "x,y,z\n1,1,9\n1,1,5\n1,1,-7\n");
    let sweep = "sweep cube.obj tip.obj --path jump.csv";
    assert!(desk.run(&format!("{sweep} --min 0.5 --poses-only"), 0).stdout.contains("passed"));
    desk.run(&format!("{sweep} --min 0.5"), 1);
    desk.run(&format!("{sweep} --min 0"), 1);
    let table = desk.run(&format!("{sweep} --min 0.6 --continuous"), 1).stdout;
    assert!(table.contains("first too close at frame 1.2000") && table.contains("FAILED"), "{table}");
    desk.run(&format!("{sweep} --min 0 --continuous"), 1);

    let lines = desk.run(&format!("{sweep} --continuous --json"), 0).lines();
    assert!(lines.len() == 3 && lines[..2].iter().all(|line| line["first_contact"].is_null()));
    assert_near(&lines[2]["first_contact"]["time"], 0.25);
    assert_near(&lines[2]["first_contact"]["normal"][2], 1.0);
    let csv = desk.run(&format!("{sweep} --continuous --csv"), 0).stdout;
    let rows: Vec<_> = csv.lines().collect();
    assert!(
        rows[0].ends_with(",first_contact,motion_complete")
            && rows[1].ends_with(",,true")
            && rows[3].contains(",0.2499")
    );
}

#[test]
fn a_slide_just_over_the_minimum_passes_and_b_turns_about_the_path() {
    let desk = Desk::new();
    desk.put("slide.csv", "x,y,z\n-9,1,2.5\n9,1,2.5\n");
    assert!(desk.run("sweep cube.obj tip.obj --path slide.csv --min 0.499 --continuous", 0).stdout.contains("passed"));
    // The tip is on an arm of 10, and swings through the cube. The chord between its two places would miss it.
    desk.put("swing.csv", "x,y,z,qx,qy,qz,qw\n-9,1,0,0,0,-0.6,0.8\n-9,1,0,0,0,0.6,0.8\n");
    desk.run("sweep cube.obj tip.obj --path swing.csv --pose-b 10,0,0 --min 0.1 --continuous", 1);
}

#[test]
fn resting_contact_hides_no_later_clash() {
    let desk = Desk::new();
    // A floor at y = 0 with a wall from x = 10 to 11, as one prism along z.
    let outline = [(-9, -1), (30, -1), (30, 0), (11, 0), (11, 5), (10, 5), (10, 0), (-9, 0)];
    let points = [-5, 5].iter().flat_map(|z| outline.map(|(x, y)| format!("v {x} {y} {z}\n")));
    let sides = (0..8).map(|k| format!("f {} {} {} {}\n", k + 1, (k + 1) % 8 + 1, (k + 1) % 8 + 9, k + 9));
    desk.put("room.obj", points.chain(sides).collect::<String>() + "f 8 7 6 5 4 3 2 1\nf 9 10 11 12 13 14 15 16\n");
    let sweep = |rows: &str, options: &str, status| {
        desk.put("path.csv", format!("x,y,z\n{rows}"));
        desk.run(&format!("sweep room.obj cube.obj --path path.csv {options}"), status)
    };

    let through = &sweep("0,0,0\n20,0,0\n", "--continuous --json", 0).lines()[1];
    assert!((through["first_contact"]["time"].as_f64().unwrap() - 0.4).abs() < 1e-5, "{through}");
    assert_eq!(through["first_contact"], through["first_overlap"]);
    let table = sweep("0,0,0\n20,0,0\n", "--continuous --min 0", 1).stdout;
    assert!(table.contains("first overlapping at frame 0.4000") && table.contains("FAILED"), "{table}");

    // It slides up to the wall, climbs it, leaves, and lands again.
    assert!(sweep("0,0,0\n8,0,0\n8,7,0\n0,9,0\n0,0,0\n", "--continuous --min 0", 0).stdout.contains("passed"));
    sweep("0,0,0\n0,-9,0\n", "--continuous --min 0", 1);
    sweep("0,0,0\n5,0,0\n", "--min 0.01", 1);
}

#[test]
fn margins_count_towards_the_minimum() {
    let desk = Desk::new();
    desk.put("slide.csv", "x,y,z\n0,0,2.1\n1,0,2.1\n");
    let sweep = "sweep cube.obj cube.obj --path slide.csv --min 0.05";
    desk.run(sweep, 0);
    desk.run(&format!("{sweep} --margin-a 0.02 --margin-b 0.02"), 0);
    for more in ["", " --poses-only", " --max-distance 1"] {
        desk.run(&format!("{sweep} --margin-a 0.1 --margin-b 0.1{more}"), 1);
    }
}
