// What is downloaded at the first run.
export { Output } from "./Output";
export { StackPane } from "./StackPane";
