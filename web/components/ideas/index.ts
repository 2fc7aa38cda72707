/** The components of the log and of ideas. */
import "./indicator";
import "./list";
import "./settings";
