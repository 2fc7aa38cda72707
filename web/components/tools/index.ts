/** The components of the tools loop. */
import "./list";
import "./toolbar";
