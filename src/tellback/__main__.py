from tellback.cli import main

main(prog_name="tellback")
