"""The peer of `inkhull render`: a 1024 px picture of a model with vtkPolyDataSilhouette.

    vtk_picture.py MODEL OUT.png

Only the modules that it needs are imported, so that VTK is timed at its best.
"""

import sys

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (registers the renderer)
from vtkmodules.vtkFiltersCore import vtkPolyDataNormals
from vtkmodules.vtkFiltersHybrid import vtkPolyDataSilhouette
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkSTLReader
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
    vtkWindowToImageFilter,
)


def main(model: str, output: str) -> None:
    reader = vtkSTLReader() if model.lower().endswith(".stl") else vtkOBJReader()
    reader.SetFileName(model)
    renderer = vtkRenderer()
    normals, silhouette = vtkPolyDataNormals(), vtkPolyDataSilhouette()
    silhouette.SetCamera(renderer.GetActiveCamera())
    silhouette.SetEnableFeatureAngle(0)
    for source, colour in ((normals, (1, 1, 1)), (silhouette, (0, 0, 0))):
        source.SetInputConnection(reader.GetOutputPort())
        mapper, actor = vtkPolyDataMapper(), vtkActor()
        mapper.SetInputConnection(source.GetOutputPort())
        actor.SetMapper(mapper)
        actor.GetProperty().SetColor(colour)
        actor.GetProperty().SetLineWidth(6)
        renderer.AddActor(actor)
    renderer.SetBackground(1, 1, 1)
    renderer.GetActiveCamera().Azimuth(35)
    renderer.GetActiveCamera().Elevation(25)
    renderer.ResetCamera()

    window = vtkRenderWindow()
    window.SetOffScreenRendering(1)
    window.SetSize(1024, 1024)
    window.AddRenderer(renderer)
    capture, writer = vtkWindowToImageFilter(), vtkPNGWriter()
    capture.SetInput(window)
    capture.ReadFrontBufferOff()
    writer.SetInputConnection(capture.GetOutputPort())
    writer.SetFileName(output)
    writer.Write()


main(*sys.argv[1:])
