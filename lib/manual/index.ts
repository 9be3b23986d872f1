export { getManualPage } from './get-manual-page';
export { listManualPages } from './list-manual-pages';
