use crate::common::{Project, java, student};

#[test]
fn a_folders_contents_are_in_every_tests_working_folder() {
    let project = Project::sum("files = [\"data\"]\n");
    project.write("data/tables/zero.txt", "0\n");
    let body =
        "Scanner in = new Scanner(System.in), table = new Scanner(new File(\"tables/zero.txt\"));
        System.out.println(in.nextInt() + in.nextInt() + table.nextInt());";
    project.write("class/ada/Sum.java", java("Sum", body));
    assert_eq!(student(&project.grade("class"), "ada")["problems"][0]["passed"], 4);
}
