#!/bin/sh
# Adds the bundle in this folder to your own menu, and has it open .cart files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
folder=$(printf '%s' "$here" | sed 's/[&|\\]/\\&/g')
sed "s|@FOLDER@|$folder|" "$here/cartstudio.desktop" >"$data/applications/cartstudio.desktop"
cp "$here/cartstudio.xml" "$data/mime/packages/"
cp "$here/cartstudio.svg" "$data/icons/hicolor/scalable/apps/"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "CART Studio is in your menu. If you move this folder, run this again."
