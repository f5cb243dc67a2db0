//! Draws a model with its outline: `cargo run -p inkhull --example picture -- robot.glb robot.png`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &paths[..] else { return Err("usage: picture MODEL OUT.png".into()) };

    let model = inkhull::Model::open(input)?;
    let mut renderer = inkhull::Renderer::headless()?;
    let picture = renderer.picture(&model, &inkhull::PictureOptions::default())?;
    picture.write_png(std::fs::File::create(output)?)?;
    Ok(())
}
