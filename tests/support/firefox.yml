# The browser for the tests, fetched only if neither Chromium nor Firefox is installed.
channels: [conda-forge, nodefaults]
dependencies: [firefox, gtk3, alsa-lib, dbus, xorg-libxtst, fonts-conda-forge]
