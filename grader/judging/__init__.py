"""What every lab needs in order to judge: trials on cases, and the growth of run time."""
