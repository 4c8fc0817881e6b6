//! Lists the instances of a STEP file: `cargo run -p feeler-step --example list_parts -- gearbox.step`.
//!
//! Without a file it reads a ball of 2 inches radius that is written out below.

const BALL: &str = "ISO-10303-21; HEADER; ENDSEC; DATA;
#1=CARTESIAN_POINT('',(0.,0.,0.));
#2=AXIS2_PLACEMENT_3D('',#1,$,$);
#3=SPHERICAL_SURFACE('',#2,2.);
#4=ADVANCED_FACE('',(),#3,.T.);
#5=CLOSED_SHELL('',(#4));
#6=MANIFOLD_SOLID_BREP('',#5);
#7=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#8=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#7);
#9=(CONVERSION_BASED_UNIT('INCH',#8)LENGTH_UNIT()NAMED_UNIT(*));
#10=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#9))REPRESENTATION_CONTEXT('',''));
#11=ADVANCED_BREP_SHAPE_REPRESENTATION('ball',(#6),#10);
ENDSEC; END-ISO-10303-21;";

fn main() -> Result<(), feeler_step::StepError> {
    let assembly = match std::env::args_os().nth(1) {
        Some(path) => feeler_step::read(path)?,
        None => {
            let ball = feeler_step::Reader::new().read_bytes(BALL.as_bytes())?;
            assert!((ball.bounding_box().size().x - 101.6).abs() < 1e-9);
            ball
        }
    };
    println!(
        "{} instances of {} solids, converted from the {}",
        assembly.instances().len(),
        assembly.solids().len(),
        assembly.unit()
    );
    for instance in assembly.instances() {
        let size = instance.solid().bounding_box(instance.pose()).size();
        println!("{}: {} faces, {size:.3} mm", instance.path(), instance.solid().face_count());
    }
    assembly.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
