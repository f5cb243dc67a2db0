use std::io::{Cursor, Write};

use inkhull_scene::LoadErrorKind::{Invalid, OverLimit, Truncated, Unsupported};
use inkhull_scene::UpAxis;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

const ROOT: &str = "3D/3dmodel.model";
const VERTICES: &str =
    r#"<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1E+00" z="0"/></vertices>"#;

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Object 1, whose triangles each have one of `attributes`.
fn object(attributes: &[&str]) -> String {
    let triangles: String =
        attributes.iter().map(|more| format!(r#"<triangle v1="0" v2="1" v3="2" {more}/>"#)).collect();
    format!(r#"<object id="1" name="a &amp; b"><mesh>{VERTICES}<triangles>{triangles}</triangles></mesh></object>"#)
}

fn model(resources: &str, built_id: u32) -> Vec<u8> {
    format!(r#"<model><resources>{resources}</resources><build><item objectid="{built_id}"/></build></model>"#)
        .into_bytes()
}

fn assembly(id: u32, component_ids: &[u32]) -> String {
    let components: String = component_ids.iter().map(|id| format!(r#"<component objectid="{id}"/>"#)).collect();
    format!(r#"<object id="{id}"><components>{components}</components></object>"#)
}

pub fn colored_model() -> Vec<u8> {
    let colors = r##"<basematerials id="5"><base displaycolor="#FF0000"/></basematerials>
        <m:colorgroup id="6"><m:color color="#FFFFFF"/><m:color color="#0000FF80"/></m:colorgroup>"##;
    let object = object(&["", r#"pid="6" p1="1""#]).replace("name=", r#"pid="5" pindex="0" name="#);
    model(&format!("{colors}{object}"), 1)
}

pub fn package(model: &[u8]) -> Vec<u8> {
    archive(&[(ROOT, model)])
}

#[test]
fn colours_come_from_the_triangle_or_else_its_object() {
    let scene = load("a.3MF", package(&colored_model()));
    let mesh = &scene.meshes[0];
    assert_eq!([0, 1].map(|triangle| mesh.colors[mesh.triangles[triangle][2] as usize]), [RED, BLUE]);
    assert_eq!((scene.up, scene.nodes[0].name.as_str()), (UpAxis::Z, "a & b"));
}

#[test]
fn components_in_other_parts_are_placed_by_their_transforms() {
    let relationships = br#"<Relationships><Relationship Type="x/3dmodel" Target="/main.model"/></Relationships>"#;
    let main = model(
        &assembly(1, &[1]).replace("/>", r#" p:path="/Parts/B.model" transform="0 2 0 -1 0 0 0 0 1 5 6 7"/>"#),
        1,
    );
    let parts =
        [("_rels/.rels", &relationships[..]), ("main.model", &main), ("parts/b.model", &model(&object(&[""]), 1))];
    assert_bounds(&load("a.3mf", archive(&parts)), [4.0, 6.0, 7.0], [5.0, 8.0, 7.0]);
}

#[test]
fn a_texture_is_read_from_the_package() {
    let texture = r#"<m:texture2d id="7" path="/a.png"/><m:texture2dgroup id="8" texid="7"><m:tex2coord u="1" v="1"/></m:texture2dgroup>"#;
    let model = model(&format!("{texture}{}", object(&[r#"pid="8" p1="0""#])), 1);
    let scene = load("a.3mf", archive(&[(ROOT, &model), ("a.png", &png(&[RED]))]));
    assert_eq!((scene.meshes[0].primitives[0].material, scene.meshes[0].uvs[0]), (Some(0), glam::Vec2::X));
    assert_eq!(scene.images[0].rgba, RED);
}

#[test]
fn assemblies_that_never_end_are_refused() {
    let nested = |levels: u32, copies: usize| {
        let assemblies: String = (2..=levels).map(|id| assembly(id, &vec![id - 1; copies])).collect();
        package(&model(&(object(&[""]) + &assemblies), levels))
    };
    assert_eq!(load("a.3mf", nested(4, 2)).triangle_count(), 8);
    assert_fails("a.3mf", nested(100, 2), OverLimit, "50 million");
    assert_fails("a.3mf", nested(1025, 1), OverLimit, "1,024 levels");
    assert_fails("a.3mf", package(&model(&assembly(1, &[1]), 1)), Invalid, "cycle");
}

#[test]
fn a_part_may_not_unpack_past_its_size_or_the_limit() {
    for (size, kind, cause) in [(10, Invalid, "3dmodel.model"), (0xf000_0000_u32, OverLimit, "2 GiB")] {
        let mut bytes = package(&colored_model());
        let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        assert_fails("a.3mf", bytes, kind, cause);
    }
}

#[test]
fn bad_packages_are_refused() {
    let whole = package(&colored_model());
    assert_fails("a.3mf", &whole[..whole.len() / 2], Truncated, "ZIP");
    assert_fails("a.zip", archive(&[("a.obj", b"v")]), Unsupported, "without a 3MF model");
    assert_fails("a.3mf", package(&model("", 3)), Invalid, "object 3");
    let bad_index = model(&object(&[""]).replace(r#"v3="2""#, r#"v3="3""#), 1);
    assert_fails("a.3mf", package(&bad_index), Invalid, "uses vertex 3, but only 3 exist");
}
