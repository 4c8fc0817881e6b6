//! Seeded damage to valid files. Whatever comes of it is an error with a message, or an assembly of finite size.
//!
//! `FEELER_MUTATIONS` sets the number of rounds, for a longer run.

use crate::writer::*;
use feeler_geom::Rng;
use feeler_step::Reader;

/// Small files that between them have most kinds of entity.
fn samples() -> Vec<String> {
    let part = |item: &dyn Fn(&Doc) -> Ref| {
        let doc = Doc::default();
        let units =
            [doc.converted("LENGTH", "INCH", 25.4, MILLIMETRE), doc.converted("PLANE_ANGLE", "RAD", 1.0, RADIAN)];
        let part = doc.product_in("p\\X2\\00E4\\X0\\", &[item(&doc)], &doc.context(&units[0], &units[1]));
        doc.product("top", &[doc.mapped(&part, &doc.operator(X, [Y, X, Z], 2.0))]);
        doc.text()
    };
    let upright = |doc: &Doc, entity: &str| doc.add(entity.replace('@', &doc.frame(O, Z, X)));
    let patch =
        |doc: &Doc, basis: Ref| doc.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{basis},0.1,0.9,0.2,0.8,.T.,.T.)"));
    let revolved = |doc: &Doc, curve: Ref| {
        doc.add(format!(
            "SURFACE_OF_REVOLUTION('',{curve},{})",
            doc.add(format!("AXIS1_PLACEMENT('',{},$)", doc.point(O)))
        ))
    };
    let spline = |doc: &Doc| {
        let rows = list([0.0, 1.0].map(|y| doc.points(&[v(0.0, y, 0.0), v(1.0, y, 0.1 * y), v(2.0, y, 0.0)])));
        doc.add(format!(
            "(B_SPLINE_SURFACE(1,2,{rows},.UNSPECIFIED.,.F.,.F.,.F.)B_SPLINE_SURFACE_WITH_KNOTS((2,2),(3,3),(0.,1.),(0.,1.),\
             .UNSPECIFIED.)RATIONAL_B_SPLINE_SURFACE(((1.,0.9,1.),(1.,0.9,1.))))"
        ))
    };
    vec![
        crate::assemblies::machine().text(),
        crate::repeats::hidden_and_repeated().text(),
        part(&|doc| {
            doc.drum(&upright(doc, "CONICAL_SURFACE('',@,1.,0.7853981633974483)"), true, [1.0, 0.0], [3.0, 2.0])
        }),
        part(&|doc| {
            doc.drum(&upright(doc, "DEGENERATE_TOROIDAL_SURFACE('',@,2.,5.,.T.)"), true, [7.0, 0.0], [5.0, 4.0])
        }),
        part(&|doc| doc.drum(&revolved(doc, doc.line(3.0 * X, v(3.0, 1.0, 1.0))), true, [3.0, 0.0], [5.0, 4.0])),
        part(&|doc| patch(doc, revolved(doc, doc.add(format!("HYPERBOLA('',{},1.,2.)", doc.frame(O, Y, X)))))),
        part(&|doc| patch(doc, doc.add(format!("OFFSET_SURFACE('',{},0.01,.F.)", spline(doc))))),
        part(&|doc| {
            patch(
                doc,
                doc.add(format!(
                    "SURFACE_OF_LINEAR_EXTRUSION('',{},{})",
                    upright(doc, "PARABOLA('',@,2.)"),
                    doc.vector(Z)
                )),
            )
        }),
        part(&|doc| {
            let half = doc.trimmed(&upright(doc, "ELLIPSE('',@,2.,1.)"), 0.0, std::f64::consts::PI, true);
            let corner = doc.add(format!("POLYLINE('',{})", doc.points(&[-2.0 * X, -2.0 * Y, -Y])));
            let points = doc.points(&[2.0 * X, X - 2.0 * Y, -Y]);
            let bend = doc.add(format!(
                "B_SPLINE_CURVE_WITH_KNOTS('',2,{points},.UNSPECIFIED.,.F.,.F.,(3,3),(0.,1.),.UNSPECIFIED.)"
            ));
            let boundary = doc.composite("OUTER_BOUNDARY_CURVE", &[(half, true), (corner, true), (bend, false)]);
            doc.add(format!(
                "GEOMETRIC_SET('',({}))",
                doc.add(format!("CURVE_BOUNDED_SURFACE('',{},({boundary}),.F.)", doc.plane(O, Z)))
            ))
        }),
        part(&|doc| crate::facets::tessellated_box(doc, "$")),
    ]
}

/// Words, numbers and references, and single bytes between them.
fn tokens(text: &str) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"#._-".contains(byte);
    text.as_bytes().chunk_by(|a, b| in_word(a) && in_word(b)).collect()
}

fn mutated(text: &str, all_words: &[&[u8]], rng: &mut Rng) -> Vec<u8> {
    const NUMBERS: [&str; 14] = [
        "0",
        "-1",
        "1",
        "2",
        "3",
        "0.5",
        "1E-9",
        "1E-300",
        "1E9",
        "1E14",
        "-1E308",
        "4294967295",
        "6.283185307179586",
        "$",
    ];
    let mut tokens = tokens(text);
    let class = |token: &[u8]| match token[0] {
        b'0'..=b'9' | b'-' => b'0',
        b'A'..=b'Z' => b'A',
        other => other,
    };
    let stray = [rng.bits() as u8];
    for _ in 0..=rng.below(3) {
        // Most damage keeps the grammar, so that it reaches the geometry.
        let wanted = b"000000#####..A?"[rng.below(15)];
        let fits = |&at: &usize| {
            wanted == b'?' || (class(tokens[at]) == wanted && tokens.get(at + 1).is_some_and(|next| *next != b"="))
        };
        let places: Vec<usize> = (0..tokens.len()).filter(fits).collect();
        let at = places[rng.below(places.len())];
        tokens[at] = match (wanted, rng.below(3)) {
            (b'0', _) => NUMBERS[rng.below(NUMBERS.len())].as_bytes(),
            (b'A', _) => all_words[rng.below(all_words.len())],
            (b'.', _) => [b".T.", b".F."][rng.below(2)],
            (b'?', 0) => &stray,
            (b'?', 1) => b" ",
            _ => tokens[places[rng.below(places.len())]],
        };
    }
    tokens.concat()
}

#[test]
fn damaged_files_never_panic_or_give_nonsense() {
    let samples = samples();
    samples.iter().for_each(|text| drop(read(text).unwrap()));
    let mut words: Vec<&[u8]> =
        samples.iter().flat_map(|text| tokens(text)).filter(|token| token[0].is_ascii_uppercase()).collect();
    words.sort_unstable();
    words.dedup();
    let rounds = std::env::var("FEELER_MUTATIONS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let bytes = mutated(&samples[seed % samples.len()], &words, &mut Rng::new(seed as u64));
        let outcome = std::panic::catch_unwind(|| {
            let assembly = Reader::new().skip_bad_faces(seed % 4 == 0).read_bytes(&bytes);
            assembly.map(|assembly| assembly.bounding_box())
        });
        match outcome.unwrap_or_else(|_| panic!("seed {seed} panics:\n{}", String::from_utf8_lossy(&bytes))) {
            Ok(bounds) => {
                assert!(bounds.size().is_finite(), "seed {seed}: {bounds:?}");
                accepted += 1;
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "seed {seed}: {error:?}"),
        }
    }
    assert!(accepted > rounds / 10 && accepted < rounds * 9 / 10, "{accepted} of {rounds} were accepted");
}
