//! `sweep --continuous`.

use crate::{Desk, assert_near};

#[test]
fn a_part_that_jumps_clean_through_another_is_caught() {
    let desk = Desk::new();
    desk.put("jump.csv", "x,y,z\n1,1,9\n1,1,5\n1,1,-7\n");
    let sweep = "sweep cube.obj tip.obj --path jump.csv";
    assert!(desk.run(&format!("{sweep} --min 0.5"), 0).stdout.contains("passed"));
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
