"""From the settings and files of one machine to engines that are ready to play."""
