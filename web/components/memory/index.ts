/** The components of the memory loop. */
import "./memory";
