//! Loads and poses models that the tests write themselves.

mod compressed;
mod damage;
mod document;
mod files;
mod gltf;
mod normals;
mod obj;
mod ply;
mod pose;
mod stl;
mod support;
mod threemf;
