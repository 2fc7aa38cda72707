/** Every method that the worker answers, with its arguments and result. */
import type { Calls as Audit } from "./protocol/audit";
import type { Calls as Data } from "./protocol/data";
import type { Calls as Design } from "./protocol/design";
import type { Calls as Edits } from "./protocol/edits";
import type { Calls as Engine } from "./protocol/engine";
import type { Calls as Ideas } from "./protocol/ideas";
import type { Calls as Log } from "./protocol/log";
import type { Calls as Memory } from "./protocol/memory";
import type { Calls as Model } from "./protocol/model";
import type { Calls as Repair } from "./protocol/repair";
import type { Calls as Settings } from "./protocol/settings";
import type { Calls as Tools } from "./protocol/tools";

export type Calls = Audit &
  Data &
  Design &
  Edits &
  Engine &
  Ideas &
  Log &
  Memory &
  Model &
  Repair &
  Settings &
  Tools;
