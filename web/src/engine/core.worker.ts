// The core, off the page's thread.
import { expose } from "comlink";
import { coreApi } from "./core-api";

expose(coreApi);
