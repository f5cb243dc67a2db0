//! `inkhull render`.

use inkhull::{PictureOptions, Renderer};

use crate::args::RenderArgs;
use crate::failure::Failure;
use crate::output;

pub fn run(args: &RenderArgs) -> Result<(), Failure> {
    let options = PictureOptions { size_px: args.size, look: args.look.look()?, shot: args.camera.shot()? };
    output::check(&args.output)?;
    // Starting the device takes about as long as loading a large model.
    let (model, renderer) = std::thread::scope(|scope| {
        let loading = scope.spawn(|| args.input.load(&args.pose.pose()));
        let renderer = Renderer::headless();
        (loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), renderer)
    });
    let (model, mut renderer) = (model?, renderer?);
    output::check_not_among(&args.output, &model.scene().files)?;
    let picture = renderer
        .picture(&model, &options)
        .map_err(|error| Failure::new(format!("cannot draw {:?}: {error}", args.input.model), error.help()))?;
    output::write(&args.output, |writer| picture.write_png(writer))?;
    // The process is about to end, which frees these faster than their destructors would.
    std::mem::forget((model, renderer));
    Ok(())
}
