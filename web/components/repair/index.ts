/** The components of the repair loop. */
import "./notice";
