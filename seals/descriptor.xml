<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.seals-project.eu/resources/res/tools/bundle/v1"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         id="Ontoweld" version="0.1.0">
  <description>Sends each task to a running Ontoweld service.</description>
  <endorsement>
    <copyright>The Ontoweld project</copyright>
    <license>Apache-2.0</license>
  </endorsement>
  <wrapper>
    <management>
      <deploy>
        <executable xsi:type="ShellScript">
          <script>nothing.sh</script>
          <error-log>deploy-error.log</error-log>
        </executable>
      </deploy>
      <start>
        <executable xsi:type="ShellScript">
          <script>nothing.sh</script>
          <error-log>start-error.log</error-log>
        </executable>
      </start>
      <stop>
        <executable xsi:type="ShellScript">
          <script>nothing.sh</script>
          <error-log>stop-error.log</error-log>
        </executable>
      </stop>
      <undeploy>
        <executable xsi:type="ShellScript">
          <script>nothing.sh</script>
          <error-log>undeploy-error.log</error-log>
        </executable>
      </undeploy>
    </management>
    <bridge>
      <class>de.uni_mannheim.informatik.dws.melt.matching_base.external.cli.MatcherCLIFromFile</class>
      <jar>matching-base.jar</jar>
      <dependencies>
        <lib>lib/commons-io.jar</lib>
        <lib>lib/json.jar</lib>
        <lib>lib/slf4j-api.jar</lib>
        <lib>lib/snakeyaml.jar</lib>
      </dependencies>
    </bridge>
  </wrapper>
</package>
