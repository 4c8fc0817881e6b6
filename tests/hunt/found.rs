//! Cases that the hunt has found, as it printed them.

#![allow(clippy::approx_constant)]

use crate::recipe::{Band::*, Feature, FeatureKind::*, Finish::*, Form::*, Loft, Make::*, Outline::*, Prism, Recipe};
use crate::trial::{Ask::*, Case};

#[track_caller]
fn check(case: Case) {
    assert_eq!(case.replay(), Ok(()));
}

#[test]
fn a_fillet_along_an_axis_beside_a_mesh() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Bracket { width: 3.0, length: 15.0, corner: 0.75 },
                        height: 17.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [-0.49999999999999994, -0.5000000000000001, -0.49999999999999983, -0.5],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 7.0, length: 14.0, corner: 7.0 },
                        height: 17.06162460413502,
                        finishes: [Fillet(6.824649841654008), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Facets,
                axes: [0.5000000000000001, -0.4999999999999999, 0.5, -0.5],
            },
        ],
        poses: vec![[
            39.359597301981744,
            -12.11572212573762,
            -0.27954233429989017,
            0.5086376076471854,
            -0.38532278476930376,
            -0.37839864642498466,
            0.670543510898671,
        ]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_round_edge_beside_a_fillet_along_an_axis() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 2.0, length: 3.0, corner: 1.0 },
                        height: 5.4626629898274714,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 4.0, length: 6.0, corner: 1.0 },
                        height: 13.5,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.7071067811865475, 4.329780281177466e-17, 0.7071067811865476, 4.329780281177467e-17],
            },
        ],
        poses: vec![[
            5.840283487487318,
            12.243870417836085,
            10.500032110203321,
            -0.5609855267969309,
            0.43045933457687935,
            0.43045933457687935,
            -0.560985526796931,
        ]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_spline_beside_the_tip_of_a_spline_cone() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 6.5 },
                        height: 15.0,
                        finishes: [Chamfer(6.5, 6.0), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism { outline: Circle { width: 7.0 }, height: 10.0, finishes: [Sharp, Sharp], band: None },
                    feature: None,
                    loft: Some(Loft { squash: 0.5, twist: 0.0, swell: 0.0, lean: 0.0 }),
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            5.7568703516296855,
            4.7452914551850895,
            -2.506518735271221,
            0.0023617052751274846,
            0.7141756150704918,
            -0.00521808871732492,
            -0.6999431296448421,
        ]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_dome_beside_the_tip_of_a_spline_cone() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 3.0 },
                        height: 9.0,
                        finishes: [Fillet(3.0), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 7.5 },
                        height: 24.0,
                        finishes: [Chamfer(7.5, 7.5), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[-0.952246236614264, 0.3174154122047616, 0.1729035104990042, 0.0, 1.0, 0.0, 6.123233995736766e-17]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_blade_on_the_corner_of_a_mesh() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle {
                            width: 8.766924370273188,
                            length: 17.533848740546375,
                            corner: 8.766924370273188,
                        },
                        height: 19.5,
                        finishes: [Chamfer(8.766924370273188, 7.800000000000001), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Facets,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Blade { width: 0.9242558613596661, angle: 0.1308996938995747 },
                        height: 8.0,
                        finishes: [Chamfer(0.23106396533991652, 3.2), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![
            [
                -9.5,
                12.349307234688714,
                -2.0,
                0.48607503602131896,
                0.35795545857413447,
                0.5932343445023732,
                -0.5326086382482867,
            ],
            [
                -9.35495052312892,
                8.916124310315105,
                1.3262320420466538,
                0.48607503602131896,
                0.35795545857413447,
                0.5932343445023732,
                -0.5326086382482867,
            ],
        ],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_rod_on_the_tip_of_a_lofted_pyramid() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 0.5, length: 0.5, corner: 0.0 },
                        height: 2.0,
                        finishes: [Chamfer(0.5, 0.8), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: Some(Loft { squash: 0.5, twist: 0.3, swell: -0.3, lean: 0.25 }),
                },
                make: Nurbs,
                axes: [8.659560562354933e-17, 1.232595164407831e-32, 0.7071067811865476, -0.7071067811865475],
            },
            Recipe {
                form: Modelled {
                    body: Prism { outline: Circle { width: 5.0 }, height: 10.5, finishes: [Sharp, Sharp], band: None },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.5000000000000001, -0.49999999999999994, 0.5, -0.49999999999999983],
            },
        ],
        poses: vec![
            [
                6.080122723858398,
                10.167849679671027,
                -0.3385423694526053,
                -0.7739757370586189,
                0.24927633164294444,
                0.3391573618481331,
                -0.47306992382883406,
            ],
            [
                6.356491615455515,
                9.458435167905835,
                0.2486010853955125,
                -0.7739757370586189,
                0.24927633164294444,
                0.3391573618481331,
                -0.47306992382883406,
            ],
        ],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_spline_blade_that_is_rounded_to_a_point_can_be_built() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 2.5, length: 3.75, corner: 0.0 },
                        height: 5.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Blade { width: 1.625, angle: 0.1308996938995747 },
                        height: 17.0,
                        finishes: [Sharp, Fillet(1.625)],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_leaning_loft_with_a_fillet_can_be_built() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 7.5, length: 15.0, corner: 7.5 },
                        height: 6.5,
                        finishes: [Fillet(1.875), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: Some(Loft { squash: 1.0, twist: 0.0, swell: -0.3, lean: 0.25 }),
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Shaft { radius: 4.5, length: 11.0, slope: 0.0, hole: None },
                make: Facets,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_flat_end_that_cuts_a_spheroid_along_its_equator() {
    check(Case {
        recipes: [
            Recipe { form: Egg([1.5, 1.5, 1.0]), make: Exact, axes: [0.0, 0.0, 0.0, 1.0] },
            Recipe {
                form: Modelled {
                    body: Prism { outline: Circle { width: 8.0 }, height: 18.0, finishes: [Sharp, Sharp], band: None },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            4.460782115071554,
            3.0,
            0.0,
            -0.7071067811865475,
            -0.7071067811865476,
            4.329780281177467e-17,
            -4.329780281177466e-17,
        ]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_wall_that_cuts_an_ellipsoid_through_its_poles() {
    check(Case {
        recipes: [
            Recipe {
                form: Egg([0.5, 0.23937860794767463, 0.38157281567930623]),
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Bracket { width: 4.75, length: 28.5, corner: 1.1875 },
                        height: 10.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[-23.48224457498846, 0.0, 0.0, -0.4999999999999999, -0.5, 0.5000000000000001, -0.5]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_fin_cuts_an_egg_clear_of_its_edges() {
    check(Case {
        recipes: [
            Recipe {
                form: Egg([0.5, 0.22354735085506489, 0.6936302932722685]),
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Finned { width: 3.5, reach: 8.0, at: 0.0 },
                        height: 5.5,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![
            [
                0.5000000000000011,
                -3.8228466943231996,
                -7.288412438983134,
                -0.5,
                -0.5000000000000001,
                -0.5,
                0.4999999999999999,
            ],
            [
                -3.9121303165355865,
                -7.1537516203642735,
                -0.8839875001590871,
                -0.44018432095434035,
                -0.44018432095434046,
                -0.5533875347222471,
                -0.5533875347222471,
            ],
        ],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_tilted_peg_lies_deep_beside_its_slot() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Regular { width: 8.5, sides: 8, corner: 0.0 },
                        height: 8.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.0, 0.0],
                        prism: Prism {
                            outline: Rectangle { width: 1.5, length: 3.0, corner: 1.5 },
                            height: 8.0,
                            finishes: [Sharp, Fillet(0.046875)],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 1.49, length: 2.99, corner: 1.49 },
                        height: 12.0,
                        finishes: [Fillet(0.3725), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            -1.0632452031128934,
            -0.6418451857204528,
            0.0017041980426578407,
            0.00034021059157682135,
            0.00023782282394776681,
            -0.0002787418823125189,
            0.9999998750000026,
        ]],
        is_seated: false,
        ask: Plain,
    });
}

#[test]
fn a_rim_is_sampled_in_a_bore_under_an_angle() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Regular { width: 10.0, sides: 8, corner: 5.0 },
                        height: 4.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.0, -0.3125],
                        prism: Prism {
                            outline: Rectangle { width: 2.5, length: 2.5, corner: 1.25 },
                            height: 4.0,
                            finishes: [Sharp, Sharp],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 2.45, length: 2.45, corner: 1.2 },
                        height: 4.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![
            [
                -0.0026848905537548737,
                -0.2696040966404052,
                0.9897247865937338,
                0.00036175509416806295,
                2.0366821965035815e-5,
                -0.0011190819076383393,
                0.9999993081868249,
            ],
            [
                -0.0026848905537548737,
                -0.26529391226706167,
                0.9897247865937338,
                0.00036175509416806295,
                2.0366821965035815e-5,
                -0.0011190819076383393,
                0.9999993081868249,
            ],
            [
                -0.002796977330543928,
                -0.26960409664040563,
                0.9747295206239276,
                0.00035502092967790107,
                0.006032100390825167,
                -0.0011212364619698411,
                0.9999811150985857,
            ],
            [
                0.011593432187514388,
                -0.2622908378802579,
                0.9939957132182714,
                -0.0013771388575228006,
                0.0017084655599005343,
                0.0017950122324934413,
                0.9999959812744663,
            ],
            [
                0.15606561784005216,
                -0.18194700283804544,
                1.0253194871606859,
                -0.004419956895834078,
                -0.004690248653967975,
                0.03184570126707506,
                0.9994720190477626,
            ],
            [
                -0.0026848905537548737,
                -0.2696040966404052,
                0.9897247865937338,
                0.00036175509416806295,
                2.0366821965035815e-5,
                -0.0011190819076383393,
                0.9999993081868249,
            ],
        ],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn a_point_lies_beside_a_fin_in_the_plane_of_its_end() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Finned { width: 5.0, reach: 4.207512478173691, at: 5.0 },
                        height: 3.5,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe { form: Point, make: Exact, axes: [0.0, 0.0, 0.0, 1.0] },
        ],
        poses: vec![[
            8.269132589152616,
            4.900000000000002,
            0.0,
            -0.3535533905932736,
            -0.6123724356957945,
            0.3535533905932739,
            -0.6123724356957946,
        ]],
        is_seated: false,
        ask: Depth,
    });
}

#[test]
fn a_pin_is_nearly_centred_under_an_angle() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 9.5 },
                        height: 5.010650418986673,
                        finishes: [Fillet(2.004260167594669), Sharp],
                        band: None,
                    },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.0, 0.0],
                        prism: Prism {
                            outline: Circle { width: 4.0 },
                            height: 5.010650418986673,
                            finishes: [Chamfer(1.0, 1.0), Chamfer(0.125, 2.004260167594669)],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 3.95 },
                        height: 7.515975628480009,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            -0.00023465066361586962,
            -0.0034663590653420994,
            -0.8054248288649466,
            2.199315486477024e-7,
            -1.864067932504455e-7,
            4.0851269422074036e-7,
            0.999999999999875,
        ]],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn a_point_lies_on_an_inner_face_of_a_tangled_mesh() {
    check(Case {
        recipes: [
            Recipe { form: Point, make: Exact, axes: [0.0, 0.0, 0.0, 1.0] },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Blade { width: 1.2820095260109898, angle: 0.2617993877991494 },
                        height: 9.0,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Doubled([-0.19320940505273285, 0.10740273084052365, -0.975261390196068]),
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[0.0, -0.7871002905310451, -0.0, 0.5, -0.4999999999999999, 0.5000000000000001, -0.5]],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn two_rims_are_nearly_parallel_under_an_angle() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism { outline: Circle { width: 7.5 }, height: 11.0, finishes: [Sharp, Sharp], band: None },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.4375, 0.0],
                        prism: Prism {
                            outline: Circle { width: 3.5 },
                            height: 11.0,
                            finishes: [Chamfer(0.4375, 0.4375), Sharp],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 3.45 },
                        height: 5.5,
                        finishes: [Fillet(1.725), Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            0.48941040107063927,
            -0.01730284232661882,
            8.994962953383322,
            -0.007096568621530589,
            -0.008523064757534124,
            -3.1817655202417255e-5,
            0.9999384956428947,
        ]],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn a_corner_hangs_over_the_sloping_wall_of_a_recess() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle {
                            width: 6.6102623020247275,
                            length: 13.220524604049455,
                            corner: 6.6102623020247275,
                        },
                        height: 6.5,
                        finishes: [Chamfer(1.6525655755061819, 0.65), Sharp],
                        band: Some((Recess, 0.203125)),
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 1.0, length: 1.5, corner: 0.0 },
                        height: 3.5,
                        finishes: [Sharp, Chamfer(0.5, 0.5)],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![
            [
                -12.496082592426914,
                7.387639058989362,
                1.5265089925124948,
                -0.48991347682275815,
                0.5151074224392069,
                -0.5164526670772637,
                -0.47741572161403956,
            ],
            [
                -12.568785317934278,
                7.454644262467183,
                1.4955972402502304,
                -0.48991347682275815,
                0.5151074224392069,
                -0.5164526670772637,
                -0.47741572161403956,
            ],
        ],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn a_point_is_a_hair_from_a_spline_sheet_under_a_depth() {
    check(Case {
        recipes: [
            Recipe { form: Point, make: Exact, axes: [0.0, 0.0, 0.0, 1.0] },
            Recipe {
                form: Wall(Prism {
                    outline: Circle { width: 6.5 },
                    height: 18.10514610043882,
                    finishes: [Fillet(3.25), Sharp],
                    band: None,
                }),
                make: Nurbs,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            -1.4949081151060284,
            3.3533325497416095,
            4.957796464898842,
            0.5000000000000001,
            -0.4999999999999999,
            0.5,
            -0.5,
        ]],
        is_seated: false,
        ask: Depth,
    });
}

#[test]
fn a_rim_is_drawn_out_of_a_spline_ring() {
    check(Case {
        recipes: [
            Recipe { form: Ring { major: 4.000032, minor: 4.0 }, make: Nurbs, axes: [0.0, 0.0, 0.0, 1.0] },
            Recipe {
                form: Shaft { radius: 4.0, length: 12.5, slope: 0.0, hole: Some([2.0, 0.0]) },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            8.121625898979275,
            0.2077681038328564,
            -0.7494145476572052,
            -0.015901571710424618,
            0.9851194555586635,
            -0.16829951129935813,
            -0.031017298292047458,
        ]],
        is_seated: false,
        ask: Depth,
    });
}

#[test]
fn a_fillet_is_nearly_level_in_a_chamfer_under_an_angle() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Rectangle { width: 10.5, length: 15.75, corner: 0.0 },
                        height: 3.7523281268108017,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.0, 0.0],
                        prism: Prism {
                            outline: Circle { width: 5.0 },
                            height: 3.7523281268108017,
                            finishes: [Sharp, Chamfer(0.15625, 1.5009312507243209)],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 4.95 },
                        height: 1.8761640634054009,
                        finishes: [Sharp, Fillet(0.7504656253621604)],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            0.17755325406730643,
            -0.08263369847037909,
            -1.0577088534172934,
            8.630059006189763e-5,
            0.00018565356051843736,
            -0.00045616328522631294,
            0.9999998750000026,
        ]],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn two_fillets_are_nearly_level_under_an_angle() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism { outline: Circle { width: 11.5 }, height: 5.0, finishes: [Sharp, Sharp], band: None },
                    feature: Some(Feature {
                        kind: Hole,
                        at: [0.5625, 0.0],
                        prism: Prism {
                            outline: Circle { width: 4.5 },
                            height: 5.0,
                            finishes: [Sharp, Fillet(0.5625)],
                            band: None,
                        },
                    }),
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 4.49 },
                        height: 2.5,
                        finishes: [Sharp, Fillet(1.0)],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![[
            0.5734037732388325,
            -0.005265813217693425,
            -2.1561441731529363,
            -0.00011393755563011098,
            0.000421827085658601,
            0.0002430640294006376,
            0.9999998750000026,
        ]],
        is_seated: false,
        ask: DepthAndAngle,
    });
}

#[test]
fn a_rim_comes_to_touch_the_corner_of_a_meshed_sheet() {
    check(Case {
        recipes: [
            Recipe {
                form: Modelled {
                    body: Prism {
                        outline: Circle { width: 1.9026609933396321 },
                        height: 4.5,
                        finishes: [Sharp, Sharp],
                        band: None,
                    },
                    feature: None,
                    loft: None,
                },
                make: Exact,
                axes: [0.7071067811865475, -5.551115123125783e-17, -0.7071067811865475, -5.551115123125783e-17],
            },
            Recipe {
                form: Wall(Prism {
                    outline: Rectangle { width: 6.0, length: 12.0, corner: 0.0 },
                    height: 22.0,
                    finishes: [Sharp, Sharp],
                    band: None,
                }),
                make: Facets,
                axes: [0.0, 0.0, 0.0, 1.0],
            },
        ],
        poses: vec![
            [
                -0.60670122891249,
                4.1613881449264145,
                11.325000009610584,
                0.5000000036834618,
                -0.49999999221839675,
                -0.49999999629401287,
                0.5000000078041283,
            ],
            [
                -0.606701228899988,
                4.161388144889248,
                10.49999999989377,
                0.5000000036834618,
                -0.49999999221839675,
                -0.49999999629401287,
                0.5000000078041283,
            ],
        ],
        is_seated: false,
        ask: Plain,
    });
}
