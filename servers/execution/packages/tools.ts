export { runNpx } from './binaries.js';
export { npmInstall } from './install.js';
export { listPackages } from './listing.js';
export { listPackageScripts, runPackageScript } from './scripts.js';
