<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cartstudio-project">
    <comment>CART Studio project</comment>
    <comment xml:lang="pl">Projekt CART Studio</comment>
    <sub-class-of type="application/zip"/>
    <icon name="cartstudio"/>
    <glob pattern="*.cart"/>
  </mime-type>
</mime-info>
