/** The components of the memory loop. */
import "./history";
import "./overlay";
import "./suggestions";
