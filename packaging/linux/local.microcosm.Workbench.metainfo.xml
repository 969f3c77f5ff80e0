<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.microcosm.Workbench</id>
  <name>Microcosm Workbench</name>
  <summary>Watch, edit and rewind evolving worlds</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-or-later</project_license>
  <description>
    <p>
      A workbench for artificial life. Cells with enzyme genomes evolve in an artificial chemistry, beside
      four more models. You can inspect and edit them with the mouse, plot what happens,
      go back to any moment, and record videos.
    </p>
  </description>
  <launchable type="desktop-id">local.microcosm.Workbench.desktop</launchable>
  <provides>
    <binary>microcosm</binary>
    <mediatype>application/x-microcosm</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
