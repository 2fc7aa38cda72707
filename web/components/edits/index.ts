/** The components of the edits loop. */
import "./panel";
