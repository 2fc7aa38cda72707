"""The memory loop: learns lasting preferences from chat."""
