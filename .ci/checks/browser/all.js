// Every scenario, in one browser.

import "./play.js";
import "./openings.js";
import "./study.js";
import "./explorer.js";
import "./records.js";
import "./storage.js";
import "./phone.js";
import "./training.js";
import "./languages.js";
import "./offline.js";
import { closeAtEnd } from "./harness.js";

closeAtEnd();
