"""Builds the site into py/habitus/_site. Whatever has not changed comes from the cache."""

import shutil

from bundles import build_bundles
from folders import RUNTIME, SITE, install_node_modules
from offline import write_service_worker
from package import write_package
from quickjs import write_quickjs
from runtime import build_runtime

install_node_modules()
shutil.rmtree(SITE, ignore_errors=True)
RUNTIME.mkdir(parents=True)
build_bundles(build_runtime())
write_quickjs()
write_service_worker()
write_package()
