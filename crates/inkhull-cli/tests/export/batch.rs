use serde_json::Value;

use crate::shapes::{cube, quad, sphere};
use crate::{Folder, obj, stl};

fn outputs(report: &Value) -> Vec<String> {
    let rows = report.as_array().unwrap().iter();
    rows.map(|row| row["outputs"][0].as_str().unwrap_or("none").replace('\\', "/")).collect()
}

#[test]
fn a_bad_file_fails_the_batch_but_not_the_others() {
    let folder = Folder::new();
    folder.write("cut.stl", &stl(&cube())[..300]);
    folder.write("ball.obj", obj(&sphere(16), [0.0; 3]));
    let (status, report) = folder.report("render cube.obj cut.stl gone.ply ball.obj -o out --size 200");
    assert_eq!(
        (status, outputs(&report)),
        (Some(1), ["out/cube.png", "none", "none", "out/ball.png"].map(String::from).to_vec())
    );
    assert!(report[1]["ok"] == false && report[1]["error"].as_str().unwrap().contains("cut.stl"));
    assert!(image::open(folder.path("out/ball.png")).unwrap().into_rgba8() == folder.render("ball.obj"));
    assert_eq!(folder.run("bake cube.obj cut.stl ball.obj -o out").status.code(), Some(1));
    assert!(folder.path("out/ball.glb").exists());
}

#[test]
fn models_of_one_name_get_a_file_each_and_folders_keep_their_shape() {
    let folder = Folder::new();
    for name in ["kit/deep", "kit/.hidden", "other"] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
    }
    for name in ["kit/a.obj", "kit/a-stl.obj", "kit/deep/a.obj", "kit/.hidden/b.obj", "kit/notes.txt", "other/Cube.obj"]
    {
        folder.write(name, obj(&quad(), [0.0; 3]));
    }
    folder.write("kit/a.stl", stl(&cube()));
    let (status, report) = folder.report("render kit cube.obj other/Cube.obj -o out --format svg");
    let names = ["a-stl", "a-obj", "a-stl-2", "deep/a", "cube", "Cube-2"].map(|name| format!("out/{name}.svg"));
    assert_eq!((status, outputs(&report)), (Some(0), names.to_vec()));
    assert!(names.iter().all(|name| folder.path(name).is_file()));
    // A second run does not take the first one's results for models.
    let runs = [(); 2].map(|()| outputs(&folder.report("bake kit -o kit/baked").1));
    assert!(runs[0].len() == 4 && runs[0] == runs[1]);
}

#[test]
fn no_model_is_drawn_over_the_texture_of_a_later_one() {
    let folder = Folder::new();
    folder.render("cube.obj");
    std::fs::rename(folder.path("out.png"), folder.path("cube.png")).unwrap();
    let texture = std::fs::read(folder.path("cube.png")).unwrap();
    folder.write("sign.mtl", "newmtl skin\nmap_Kd cube.png");
    folder.write("sign.obj", "mtllib sign.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    let (status, report) = folder.report("render . -o . --size 16");
    assert_eq!((status, outputs(&report)), (Some(1), vec!["none".to_owned(), "./sign.png".to_owned()]));
    assert!(std::fs::read(folder.path("cube.png")).unwrap() == texture);
}
